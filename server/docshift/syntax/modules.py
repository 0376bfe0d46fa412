"""A whole file as a symbol, in the languages that give a file a doc of its own."""

from tree_sitter import Node

from docshift.syntax.lines import Lines
from docshift.syntax.symbols import Comment, Placement, Symbol


def module_symbol(root: Node, lines: Lines, doc: Comment | None, at: int, gap: str) -> Symbol:
    """Give the file's symbol. A new doc would go at the offset `at`, followed by `gap`."""
    placement = Placement(doc.start, doc.end, "") if doc else Placement(at, at, "", "", gap)
    start = doc.start if doc else at
    symbol = Symbol(
        "module", "module", start, root.end_byte, lines.line_at(start) + 1, placement, doc
    )
    symbol.node = root
    return symbol
