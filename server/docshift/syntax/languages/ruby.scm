[(class) (module) (method) (singleton_method)] @scope

(return (_) @return)
(yield) @yield
((call !receiver method: (identifier) @_name) @raise (#any-of? @_name "raise" "fail"))
([(then (identifier) @raise) (if_modifier body: (identifier) @raise)
  (unless_modifier body: (identifier) @raise)] (#eq? @raise "raise"))
(rescue) @handler

; What makes later or named methods private.
((body_statement (identifier) @section) (#any-of? @section "private" "protected" "public"))
((call method: (identifier) @_name arguments: (argument_list (simple_symbol) @hidden))
  (#any-of? @_name "private" "private_class_method" "private_constant"))

;; Names
((program (call method: (identifier) @_name) @import) (#match? @_name "^require"))
[(identifier) (constant)] @use
[
  (class name: (constant) @declare)
  (module name: (constant) @declare)
  (method name: (_) @declare)
  (singleton_method name: (_) @declare)
]
((call method: (identifier) @_name arguments: (argument_list (simple_symbol) @bind))
  (#match? @_name "^(attr_|def_delegator|alias_method|define_method)"))
[
  (alias name: (_) @bind)
  (assignment left: [(identifier) (constant)] @bind)
  (operator_assignment left: (identifier) @bind)
  (left_assignment_list (identifier) @bind)
  (rest_assignment (identifier) @bind)
  (method_parameters (identifier) @bind)
  (block_parameters (identifier) @bind)
  (lambda_parameters (identifier) @bind)
  (destructured_parameter (identifier) @bind)
  (optional_parameter name: (_) @bind)
  (keyword_parameter name: (_) @bind)
  (splat_parameter name: (_) @bind)
  (hash_splat_parameter name: (_) @bind)
  (block_parameter name: (_) @bind)
  (exception_variable (identifier) @bind)
  (for pattern: (identifier) @bind)
]
(call receiver: (self) method: (identifier) @member)
(call receiver: (_) method: (_) @skip)
(scope_resolution scope: (_) name: (_) @skip)
