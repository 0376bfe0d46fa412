; Read together with javascript.scm.
[(abstract_class_declaration) (interface_declaration)] @class
(interface_declaration) @interface
(extends_type_clause) @bases

(variable_declarator name: (identifier) @variable type: (type_annotation (_) @type))
(public_field_definition name: (_) @variable type: (type_annotation (_) @type)? value: (_)? @value)
(required_parameter pattern: (identifier) @variable type: (type_annotation (_) @type)?)
(optional_parameter pattern: (identifier) @variable type: (type_annotation (_) @type)?)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @field type: (type_annotation (_) @type)?)
(interface_body (property_signature name: (_) @variable type: (type_annotation (_) @type)?))

(type_alias_declaration name: (_) @shape value: (_) @value)
(object_type (property_signature name: (_) @member type: (type_annotation (_) @type)?))
