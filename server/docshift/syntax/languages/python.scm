[(function_definition) (class_definition) (lambda)] @scope

(return_statement (_) @return)
(yield) @yield
(raise_statement) @raise
(except_clause) @handler

;; Names
[(import_statement) (import_from_statement)] @import
(identifier) @use
(function_definition name: (_) @declare)
(class_definition name: (_) @declare)
[
  (import_statement name: (dotted_name . (identifier) @bind))
  (import_from_statement name: (dotted_name (identifier) @bind))
  (aliased_import alias: (_) @bind)
  (parameters (identifier) @bind)
  (lambda_parameters (identifier) @bind)
  (default_parameter name: (_) @bind)
  (typed_default_parameter name: (_) @bind)
  (typed_parameter . (identifier) @bind)
  (list_splat_pattern (identifier) @bind)
  (dictionary_splat_pattern (identifier) @bind)
  (assignment left: (identifier) @bind)
  (named_expression name: (_) @bind)
  (for_statement left: (identifier) @bind)
  (for_in_clause left: (identifier) @bind)
  (pattern_list (identifier) @bind)
  (tuple_pattern (identifier) @bind)
  (list_pattern (identifier) @bind)
  (as_pattern_target [(identifier) @bind (tuple (identifier) @bind)])
  (case_pattern (dotted_name . (identifier) @bind .))
]
((attribute object: (identifier) @_object attribute: (_) @member) (#any-of? @_object "self" "cls"))
(assignment left: (attribute attribute: (_) @assigned))
[
  (attribute attribute: (_) @skip)
  (keyword_argument name: (_) @skip)
  (dotted_name (identifier) @skip)
]
