[
  (function_declaration)
  (generator_function_declaration)
  (function_expression)
  (generator_function)
  (arrow_function)
  (method_definition)
  (class_declaration)
  (class)
] @scope

(return_statement (_) @return)
(throw_statement (_) @raise)
(catch_clause) @handler
(lexical_declaration "const" (variable_declarator) @constant)

; A file that exports anything keeps the rest private.
(export_statement) @exports
(export_specifier name: (identifier) @exported)
(export_statement value: [
  (identifier) @exported
  (object [(shorthand_property_identifier) @exported (pair value: (identifier) @exported)])
  (call_expression arguments: (arguments (identifier) @exported))
])
(assignment_expression
  left: (_) @exports
  (#match? @exports "^(module\\.)?exports\\b"))
(assignment_expression
  left: [(member_expression) (identifier)]
  right: [
    (identifier) @exported
    (object [(shorthand_property_identifier) @exported (pair value: (identifier) @exported)])
  ])

;; Names
(import_statement) @import
((program (_ (variable_declarator value: (call_expression function: (identifier) @_name))) @import)
  (#eq? @_name "require"))
[(identifier) (shorthand_property_identifier)] @use
[
  (function_declaration name: (_) @declare)
  (generator_function_declaration name: (_) @declare)
  (class_declaration name: (_) @declare)
]
[
  (import_clause (identifier) @bind)
  (namespace_import (identifier) @bind)
  (import_specifier name: (_) @bind !alias)
  (import_specifier alias: (_) @bind)
  (variable_declarator name: (identifier) @bind)
  (function_expression name: (_) @bind)
  (arrow_function parameter: (_) @bind)
  (catch_clause parameter: (identifier) @bind)
  (for_in_statement left: (identifier) @bind)
  (rest_pattern (identifier) @bind)
  (array_pattern (identifier) @bind)
  (pair_pattern value: (identifier) @bind)
  (assignment_pattern left: (identifier) @bind)
  (shorthand_property_identifier_pattern) @bind
  (formal_parameters (_) @parameter)
]
(member_expression object: (this) property: (_) @member)
(assignment_expression left: (member_expression property: (_) @assigned))
(import_specifier name: (_) @skip)
