[
  (class_declaration)
  (interface_declaration)
  (trait_declaration)
  (enum_declaration)
  (anonymous_class)
  (function_definition)
  (method_declaration)
  (anonymous_function)
  (arrow_function)
] @scope

(return_statement (_) @return)
(yield_expression) @yield
(throw_expression (_) @raise)
(catch_clause) @handler

;; Names
[(namespace_use_declaration) (namespace_definition !body)] @import
[
  (variable_name) @use
  (function_call_expression function: (name) @use)
  (object_creation_expression (name) @use)
  (scoped_call_expression scope: (name) @use)
  (class_constant_access_expression . (name) @use)
  (named_type (name) @use)
]
(namespace_use_clause [(name) @bind (qualified_name (name) @bind)])
[
  (class_declaration name: (_) @declare)
  (interface_declaration name: (_) @declare)
  (trait_declaration name: (_) @declare)
  (enum_declaration name: (_) @declare)
  (function_definition name: (_) @declare)
]
[
  (simple_parameter name: (_) @bind)
  (variadic_parameter name: (_) @bind)
  (property_promotion_parameter name: (_) @bind)
  (assignment_expression left: (variable_name) @bind)
  (assignment_expression left: (subscript_expression . (variable_name) @bind))
  (list_literal (variable_name) @bind)
  (foreach_statement "as" [(variable_name) @bind (pair (variable_name) @bind)])
  (by_ref (variable_name) @bind)
  (catch_clause name: (_) @bind)
  (static_variable_declaration name: (_) @bind)
  (global_declaration (variable_name) @bind)
]
; These fill a variable that the caller never assigned.
((function_call_expression function: (name) @_name
  arguments: (arguments (argument (variable_name) @bind) .))
  (#match? @_name "^(preg_match|parse_str)"))
(scoped_property_access_expression name: (_) @skip)
(property_element name: (_) @skip)
([
  (member_access_expression object: (variable_name) @_object name: (name) @member)
  (member_call_expression object: (variable_name) @_object name: (name) @member)
] (#eq? @_object "$this"))
