[
  (class_declaration)
  (interface_declaration)
  (enum_declaration)
  (record_declaration)
  (annotation_type_declaration)
  (method_declaration)
  (constructor_declaration)
  (compact_constructor_declaration)
  (annotation_type_element_declaration)
  (lambda_expression)
] @scope
(object_creation_expression (class_body) @scope)
(enum_constant (class_body) @scope)

(throw_statement (_) @raise)
(catch_clause) @handler
; What may be the argument of `orElseThrow`.
(argument_list . [(lambda_expression (formal_parameters)) (method_reference "new")] @supplier)

;; Names
(import_declaration) @import
[(identifier) (type_identifier)] @use
(import_declaration (scoped_identifier name: (identifier) @bind))
[
  (class_declaration name: (_) @declare)
  (interface_declaration name: (_) @declare)
  (enum_declaration name: (_) @declare)
  (record_declaration name: (_) @declare)
  (method_declaration name: (_) @declare)
]
[
  (variable_declarator name: (_) @bind)
  (formal_parameter name: (_) @bind)
  (catch_formal_parameter name: (_) @bind)
  (enhanced_for_statement name: (_) @bind)
  (resource name: (_) @bind)
  (instanceof_expression name: (_) @bind)
  (enum_constant name: (_) @bind)
  (lambda_expression parameters: (identifier) @bind)
  (inferred_parameters (identifier) @bind)
  (type_parameter (type_identifier) @bind)
  (type_pattern (identifier) @bind)
]
(field_access object: (this) field: (_) @member)
(method_invocation object: (this) name: (_) @member)
[
  (field_access field: (_) @skip)
  (method_invocation object: (_) name: (_) @skip)
  (method_reference "::" (identifier) @skip)
  (scoped_type_identifier "." (type_identifier) @skip)
  (switch_label (identifier) @skip)
  (labeled_statement (identifier) @skip)
  (break_statement (identifier) @skip)
  (continue_statement (identifier) @skip)
]
