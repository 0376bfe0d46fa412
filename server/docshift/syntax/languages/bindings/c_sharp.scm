((compilation_unit) @file
  (#set! self "this") (#set! super "base") (#set! modules "namespace") (#set! overloads "yes")
  (#set! open_classes "yes") (#set! nested_namespaces "yes"))

[(namespace_declaration name: (_) @package) (file_scoped_namespace_declaration name: (_) @package)]
(using_directive !name [(identifier) (qualified_name)] @module @wildcard)
(using_directive name: (_) @alias (qualified_name qualifier: (_) @module name: (_) @name))

[(class_declaration) (interface_declaration) (struct_declaration) (record_declaration)] @class
(interface_declaration) @interface
(base_list) @bases
((method_declaration (modifier) @_modifier) @static (#eq? @_modifier "static"))

(variable_declaration type: (_) @type (variable_declarator name: (_) @variable))
(variable_declarator name: (_) @variable "=" . (_) @value)
(parameter type: (_)? @type name: (_) @variable)
(foreach_statement type: (_) @type left: (identifier) @variable)
(declaration_pattern type: (_) @type name: (_) @variable)
(declaration_expression type: (_) @type name: (_) @variable)
(property_declaration type: (_) @type name: (_) @field)
[
  (implicit_parameter) @variable
  (catch_declaration name: (_) @variable)
  (type_parameter name: (_) @variable)
  (local_function_statement name: (_) @variable)
]
(expression_statement (assignment_expression
  left: [(identifier) @stored (member_access_expression expression: _ @object name: (_) @stored)]
  operator: "="
  right: (_) @value))
