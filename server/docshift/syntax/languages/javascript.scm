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
