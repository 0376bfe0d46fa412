"""A whole file as a symbol, in the languages that give a file a doc of its own."""

import re

from tree_sitter import Node

from docshift.syntax.lines import Lines
from docshift.syntax.nodes import comment, text
from docshift.syntax.symbols import Comment, Placement, Symbol

FILE_TAG = re.compile(r"@(fileoverview|file|packageDocumentation|module)\b")


def module_symbol(root: Node, lines: Lines, doc: Comment | None, at: int, gap: str) -> Symbol:
    """`at` is the start of the line where a doc would go, with `gap` before the code."""
    placement = Placement(doc.start, doc.end, "") if doc else Placement(at, at, "", "", gap)
    start = doc.start if doc else at
    symbol = Symbol(
        "module", "module", start, root.end_byte, lines.line_at(start) + 1, placement, doc
    )
    symbol.node = root
    return symbol


def script_module(root: Node, lines: Lines) -> Symbol | None:
    """A JavaScript file's doc is a comment at its top with a tag that says so."""
    code = next((n for n in root.children if n.type not in ("comment", "hash_bang_line")), None)
    if code is None:
        return None
    above = [node for node in root.children if node.end_byte <= code.start_byte]
    tagged = (n for n in above if text(n).startswith("/**") and FILE_TAG.search(text(n)))
    doc = next((comment(*node.byte_range, lines) for node in tagged), None)
    at = lines.start(1) if above and above[0].type == "hash_bang_line" else 0
    return module_symbol(root, lines, doc, at, "\n\n")
