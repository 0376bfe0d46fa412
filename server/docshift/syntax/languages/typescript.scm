; Read together with javascript.scm.
[
  (abstract_class_declaration)
  (interface_declaration)
  (function_signature)
  (method_signature)
  (abstract_method_signature)
] @scope

;; Names
(enum_declaration name: (_) @bind)
(internal_module name: (identifier) @bind)
(abstract_class_declaration name: (_) @declare)
