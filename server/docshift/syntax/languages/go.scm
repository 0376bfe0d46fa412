[
  (function_declaration)
  (method_declaration)
  (method_elem)
  (type_spec)
  (type_alias)
  (func_literal)
] @scope

;; Names
[(package_clause) (import_declaration)] @import
[(identifier) (type_identifier) (package_identifier)] @use
(import_spec name: (_) @bind)
(import_spec !name path: (_) @bind)
[
  (function_declaration name: (_) @declare)
  (type_spec name: (_) @declare)
  (type_alias name: (_) @declare)
]
[
  (parameter_declaration (identifier) @bind)
  (variadic_parameter_declaration name: (_) @bind)
  (type_parameter_declaration (identifier) @bind)
  (var_spec (identifier) @bind)
  (const_spec (identifier) @bind)
  (short_var_declaration left: (expression_list (identifier) @bind))
  (range_clause left: (expression_list (identifier) @bind))
  (receive_statement left: (expression_list (identifier) @bind))
  (type_switch_statement alias: (expression_list (identifier) @bind))
]
(qualified_type name: (_) @skip)
(keyed_element . (literal_element (identifier) @skip))
