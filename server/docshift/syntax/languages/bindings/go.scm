((source_file) @file (#set! modules "folder") (#set! open_classes "yes") (#set! implicit_interfaces "yes"))

(package_clause (_) @package)
(import_spec name: (package_identifier) @alias path: (_) @module)
(import_spec name: (dot) @wildcard path: (_) @module)
(import_spec !name path: (_) @module @alias)

[(type_spec) (type_alias)] @class
(type_spec type: (interface_type)) @interface
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @base))))
(type_spec type: (interface_type (type_elem (_) @base)))

(type_spec type: (struct_type (field_declaration_list (field_declaration name: (_) @variable type: (_) @type))))
(function_declaration parameters: (_ (parameter_declaration name: (_) @variable type: (_) @type)))
(method_declaration (parameter_list (parameter_declaration name: (_) @variable type: (_) @type)))
(func_literal parameters: (_ (parameter_declaration name: (_) @variable type: (_) @type)))
(var_spec name: (_) @variable type: (_)? @type)
(var_spec . name: (_) @variable value: (expression_list . (_) @value))
(short_var_declaration left: (expression_list . (identifier) @variable) right: (expression_list . (_) @value))
[
  (short_var_declaration left: (expression_list (identifier) @variable))
  (variadic_parameter_declaration name: (_) @variable)
  (range_clause left: (expression_list (identifier) @variable))
  (receive_statement left: (expression_list (identifier) @variable))
  (type_switch_statement alias: (expression_list (identifier) @variable))
]
(assignment_statement
  left: (expression_list . (selector_expression operand: (_) @object field: (_) @stored) .)
  operator: "="
  right: (expression_list . (_) @value .))
(composite_literal
  type: (type_identifier) @object
  body: (literal_value (keyed_element key: (literal_element (identifier) @stored) value: (_) @value)))
