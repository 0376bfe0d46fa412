((program) @file (#set! self "self") (#set! super "super") (#set! modules "global") (#set! open_classes "yes")
  (#set! constructor_call "new"))

[(class) (module)] @class
(superclass (_) @base)
((body_statement (call !receiver method: (_) @_name arguments: (argument_list [(constant) (scope_resolution)] @mixin)))
  (#eq? @_name "include"))
[(singleton_method) @static (singleton_class body: (_ (method) @static))]

((call !receiver method: (_) @_name arguments: (argument_list . (simple_symbol) @variable .))
  (#match? @_name "^attr_"))
(assignment left: [(identifier) (constant)] @variable right: (_) @value)
(assignment left: (instance_variable) @stored right: (_) @value)
[
  (left_assignment_list (identifier) @variable)
  (method_parameters (identifier) @variable)
  (block_parameters (identifier) @variable)
  (lambda_parameters (identifier) @variable)
  (optional_parameter name: (_) @variable)
  (keyword_parameter name: (_) @variable)
  (splat_parameter name: (_) @variable)
  (hash_splat_parameter name: (_) @variable)
  (block_parameter name: (_) @variable)
  (exception_variable (identifier) @variable)
]
