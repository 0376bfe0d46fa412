[(function_definition) (class_definition) (lambda)] @scope

(return_statement (_) @return)
(yield) @yield
(raise_statement) @raise
