((program) @file
  (#set! self "this") (#set! super "super") (#set! modules "path")
  (#set! own_self "function_expression function_declaration method_definition"))

(import_statement (import_clause (identifier) @alias @default) source: (_) @module)
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @module)
(import_statement
  (import_clause (named_imports (import_specifier name: (_) @name alias: (_)? @alias)))
  source: (_) @module)
((variable_declarator
  name: [
    (identifier) @alias @default
    (object_pattern (shorthand_property_identifier_pattern) @name)
    (object_pattern (pair_pattern key: (_) @name value: (identifier) @alias))
  ]
  value: (call_expression function: (identifier) @_require arguments: (arguments (string) @module)))
  (#eq? @_require "require"))

(export_statement
  (export_clause (export_specifier name: (_) @name alias: (_)? @alias)) source: (_)? @module) @export
(export_statement "*" @wildcard source: (_) @module) @export
(export_statement "default" @alias value: (identifier) @name) @export
(export_statement "default" @alias declaration: (_ name: (_) @name)) @export
((assignment_expression
  left: (_) @_exports
  right: [
    (identifier) @name @main
    (class name: (_) @name @main)
    (function_expression name: (_) @name @main)
    (object (pair key: (_) @alias value: (identifier) @name))
  ]) @export
  (#eq? @_exports "module.exports"))

[(class_declaration) (class)] @class
(class_heritage) @bases
(method_definition "static") @static

(variable_declarator name: (identifier) @variable value: (_)? @value)
(assignment_expression left: (identifier) @variable right: (_) @value)
(assignment_expression left: (member_expression object: (_) @object property: (_) @stored) right: (_) @value)
(class_body (_ . [(property_identifier) (private_property_identifier)] @variable . "=" . (_) @value))
[
  (arrow_function parameter: (_) @variable)
  (catch_clause parameter: (identifier) @variable)
  (for_in_statement left: (identifier) @variable)
  (rest_pattern (identifier) @variable)
  (array_pattern (identifier) @variable)
  (pair_pattern value: (identifier) @variable)
  (assignment_pattern left: (identifier) @variable)
  (shorthand_property_identifier_pattern) @variable
]
(formal_parameters (_) @parameter)
