[
  (class_declaration)
  (struct_declaration)
  (interface_declaration)
  (enum_declaration)
  (record_declaration)
  (delegate_declaration)
  (method_declaration)
  (constructor_declaration)
  (property_declaration)
  (indexer_declaration)
  (operator_declaration)
  (conversion_operator_declaration)
  (local_function_statement)
  (lambda_expression)
  (anonymous_method_expression)
] @scope

(yield_statement) @yield
[(throw_statement) (throw_expression)] @raise
(catch_clause) @handler

;; Names
(using_directive) @import
(identifier) @use
(using_directive name: (_) @bind)
[
  (class_declaration name: (_) @declare)
  (struct_declaration name: (_) @declare)
  (interface_declaration name: (_) @declare)
  (enum_declaration name: (_) @declare)
  (record_declaration name: (_) @declare)
  (delegate_declaration name: (_) @declare)
  (method_declaration name: (_) @declare)
  (property_declaration name: (_) @declare)
  (local_function_statement name: (_) @declare)
]
[
  (variable_declarator name: (_) @bind)
  (parameter name: (_) @bind)
  (parameter_list name: (_) @bind)
  (implicit_parameter) @bind
  (type_parameter name: (_) @bind)
  (foreach_statement left: (identifier) @bind)
  (catch_declaration name: (_) @bind)
  (declaration_expression name: (_) @bind)
  (declaration_pattern name: (_) @bind)
  (from_clause name: (_) @bind)
]
(member_access_expression "this" name: (identifier) @member)
[
  (member_access_expression name: [(identifier) @skip (generic_name (identifier) @skip)])
  (member_binding_expression name: (_) @skip)
  (qualified_name name: [(identifier) @skip (generic_name (identifier) @skip)])
  (argument name: (_) @skip)
  (initializer_expression (assignment_expression left: (identifier) @skip))
]
