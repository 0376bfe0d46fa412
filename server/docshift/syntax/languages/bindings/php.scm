((program) @file
  (#set! self "$this self static") (#set! super "parent") (#set! modules "namespace"))

(namespace_definition name: (_) @package)
(namespace_use_declaration
  (namespace_use_clause (qualified_name (namespace_name) @module (name) @name) alias: (_)? @alias))
(namespace_use_declaration (namespace_use_clause . (name) @name alias: (_)? @alias))
(namespace_use_declaration
  (namespace_name) @module
  body: (namespace_use_group (namespace_use_clause . (name) @name alias: (_)? @alias)))

[(class_declaration) (interface_declaration) (trait_declaration) (enum_declaration)] @class
(interface_declaration) @interface
[(base_clause) (class_interface_clause)] @bases
(use_declaration [(name) (qualified_name)] @mixin)
(method_declaration (static_modifier)) @static

(property_declaration type: (_)? @type (property_element name: (variable_name (name) @variable)))
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @field))
(property_promotion_parameter type: (_)? @type name: (variable_name) @variable)
(simple_parameter type: (_)? @type name: (_) @variable)
(assignment_expression left: (variable_name) @variable right: (_) @value)
(foreach_statement "as" [(variable_name) @variable (pair (variable_name) @variable)])
(assignment_expression left: (member_access_expression object: (_) @object name: (name) @stored) right: (_) @value)
