((program) @file
  (#set! self "this") (#set! super "super") (#set! modules "namespace") (#set! overloads "yes")
  (#set! own_self "method_declaration"))

(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration (scoped_identifier scope: (_) @module name: (_) @name) . ";")
(import_declaration [(identifier) (scoped_identifier)] @module (asterisk) @wildcard)

[(class_declaration) (interface_declaration) (enum_declaration) (record_declaration)] @class
(interface_declaration) @interface
[(superclass) (super_interfaces) (extends_interfaces)] @bases
(method_declaration (modifiers "static")) @static

(_ type: (_) @type declarator: (variable_declarator name: (_) @variable value: (_)? @value))
(formal_parameter type: (_) @type name: (_) @variable)
(enhanced_for_statement type: (_) @type name: (_) @variable)
(resource type: (_) @type name: (_) @variable)
(instanceof_expression right: (_) @type name: (_) @variable)
[
  (spread_parameter (variable_declarator name: (_) @variable))
  (catch_formal_parameter name: (_) @variable)
  (lambda_expression parameters: (identifier) @variable)
  (inferred_parameters (identifier) @variable)
  (type_parameter (type_identifier) @variable)
]
(assignment_expression left: (field_access object: (_) @object field: (_) @stored) operator: "=" right: (_) @value)
(assignment_expression left: (identifier) @stored operator: "=" right: (_) @value)
