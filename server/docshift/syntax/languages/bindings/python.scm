((module) @file
  (#set! self "self cls") (#set! super "super") (#set! modules "dotted") (#set! ordered_bases "yes"))

(import_statement name: (dotted_name . (identifier) @module @alias))
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias))
(import_from_statement module_name: (_) @module name: (dotted_name) @name)
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @name alias: (_) @alias))
(import_from_statement module_name: (_) @module (wildcard_import) @wildcard)

(class_definition) @class
((class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base))
  (#not-match? @base "^(\\w+\\.)?(object|ABC|Generic|Protocol)\\b"))

(assignment left: (identifier) @variable type: (_)? @type right: (_)? @value)
(assignment left: (attribute object: (_) @object attribute: (_) @stored) type: (_)? @type right: (_)? @value)
(typed_parameter . (identifier) @variable type: (_) @type)
(typed_default_parameter name: (_) @variable type: (_) @type)
(default_parameter name: (_) @variable)
(named_expression name: (_) @variable value: (_) @value)
[
  (parameters (identifier) @variable)
  (lambda_parameters (identifier) @variable)
  (list_splat_pattern (identifier) @variable)
  (dictionary_splat_pattern (identifier) @variable)
  (for_statement left: (identifier) @variable)
  (for_in_clause left: (identifier) @variable)
  (pattern_list (identifier) @variable)
  (tuple_pattern (identifier) @variable)
  (as_pattern_target (identifier) @variable)
]
