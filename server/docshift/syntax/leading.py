"""Docs that stand above their symbol as a `/** */` comment."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from docshift.syntax.lines import Lines
from docshift.syntax.nodes import text
from docshift.syntax.symbols import Placement

# A doc comment that is about the file or a type, and not about what follows it.
_STANDALONE = re.compile(
    r"@(file|fileoverview|license|copyright|module|packageDocumentation|typedef|callback|import"
    r"|jsx\w*|flow|\w+-environment)\b|\bCopyright\b"
)
# A comment that acts on the very next line, so that nothing may come between.
_DIRECTIVE = re.compile(
    r"-next-line|@ts-(ignore|expect-error)|\w-ignore\b|\bignore (next|if|else)|__[A-Z_]+__|\$Flow"
)


def doc_above(node: Node) -> Node | None:
    """Find a node's doc, which other comments may separate from it."""
    below = node
    for comment in _comments_above(node):
        written = text(comment)
        if re.match(r"/\*\*(?![*/])", written) and not _DIRECTIVE.search(written):
            return None if _STANDALONE.search(written) else comment
        if below.start_point.row - comment.end_point.row > 1:
            break
        below = comment
    return None


def placement_above(node: Node, existing: Node | None, lines: Lines) -> Placement:
    """Place a doc above a node, or in place of the one it has."""
    if existing is not None:
        return Placement(existing.start_byte, existing.end_byte, lines.indent(existing.start_byte))
    start = node.start_byte
    for comment in _comments_above(node):
        adjacent = lines.line_at(start) - lines.line_at(comment.end_byte) <= 1
        trailing = lines.before(comment.start_byte).strip()
        if trailing or not adjacent:
            break
        if not _DIRECTIVE.search(text(comment)) and not lines.before(start).strip():
            break
        start = comment.start_byte
    indent, before = lines.indent(start), lines.before(start)
    if before.strip():  # Other code shares the line, so the symbol moves down.
        cut = start - (len(before) - len(before.rstrip()))
        indent += "\t" if "\t" in indent else "  "
        return Placement(cut, start, indent, "\n" + indent, "\n" + indent)
    at = start - len(before)
    return Placement(at, at, indent, indent, "\n", may_add_gap=True)


def _comments_above(node: Node) -> Iterator[Node]:
    previous = node.prev_sibling
    while previous is not None and previous.type == "comment":
        yield previous
        previous = previous.prev_sibling
