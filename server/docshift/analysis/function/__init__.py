"""The parts of `function_facts`. Their tables hold the node types of all the grammars."""
