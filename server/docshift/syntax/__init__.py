"""Source text, and the symbols and facts that tree-sitter finds in it."""
