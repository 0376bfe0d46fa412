"""A symbol's source without its comments."""

import re
from bisect import bisect_left

from tree_sitter import Node

from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol

_OPENING = re.compile(rb"#|//|/\*|=begin|\"\"\"|'''")
_MAX_PIECE = 1000  # bytes. Pieces nest, so whole ones would take quadratic space.


class Source:
    def __init__(self, parsed: Parsed, symbol: Symbol) -> None:
        self._parsed = parsed
        self.comments: list[tuple[int, int]] = []
        at = symbol.start
        while found := _OPENING.search(parsed.data, at, symbol.end):
            at = found.end()
            if comment := self._comment_at(found.start()):
                self.comments.append(comment.byte_range)
                at = max(at, comment.end_byte)

    def _comment_at(self, offset: int) -> Node | None:
        """Find a comment, or a string that is a statement and so serves as one."""
        node = self._parsed.root.descendant_for_byte_range(offset, offset + 1)
        if node and node.type == "string_start" and self._parsed.language.docs.docstrings:
            holder = node.parent and node.parent.parent
            alone = holder and holder.type == "expression_statement" and holder.child_count == 1
            return holder if alone else None
        return node if node and node.type.endswith("comment") else None

    def line(self, node: Node | None) -> str:
        """Give a node's code on one line. An ellipsis ends one that is very long."""
        return self.between(*node.byte_range) if node else ""

    def between(self, start: int, end: int) -> str:
        data, stop, pieces = self._parsed.data, min(end, start + _MAX_PIECE), []
        first, last = (bisect_left(self.comments, (at, 0)) for at in (start, stop))
        for opening, closing in self.comments[first:last]:
            pieces.append(data[start:opening])
            start = closing
        lines = b"".join([*pieces, data[start:stop]]).decode(errors="ignore").splitlines()
        return " ".join(filter(None, map(str.strip, lines))) + ("…" if stop < end else "")
