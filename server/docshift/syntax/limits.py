"""Limits that real code stays far below. Past them, time would grow faster than the file does."""

from collections import Counter
from operator import sub

from tree_sitter import Node

from docshift.errors import SourceError
from docshift.syntax.lines import Lines

MAX_BYTES = 10 * 2**20
MAX_LINE = 8_000_000  # bytes, which leaves room for an embedded asset
MAX_ON_A_LINE = 2000  # functions and classes
MAX_DEPTH = 5000  # of the syntax tree, in which a chain of operators or calls also nests
MAX_ERROR_CHILDREN = 20_000  # nodes that one syntax error leaves unparsed
MAX_ENTRIES = 1000  # of one doc


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise SourceError(f"larger than the limit of {MAX_BYTES // 2**20} MB")


def check_lines(lines: Lines) -> None:
    if len(lines.data) > MAX_LINE:
        lengths = list(map(sub, [*lines.starts[1:], len(lines.data)], lines.starts))
        if (longest := max(lengths)) > MAX_LINE:
            line = lengths.index(longest) + 1
            raise SourceError(f"line {line} is longer than the limit of {MAX_LINE:,} bytes")


def check_crowding(scopes: list[Node], lines: Lines) -> None:
    if len(scopes) > MAX_ON_A_LINE:
        ((line, count),) = Counter(lines.line_at(n.start_byte) + 1 for n in scopes).most_common(1)
        if count > MAX_ON_A_LINE:
            raise SourceError(f"line {line} passes the limit of {MAX_ON_A_LINE:,} functions")


def check_nesting(root: Node) -> None:
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise SourceError(f"its code is nested past the limit of {MAX_DEPTH:,} levels")
        if node.is_error and node.child_count > MAX_ERROR_CHILDREN:
            raise SourceError("a syntax error leaves too much open")
        # A subtree is no deeper than it is large, so few need a visit.
        pending += [(n, depth + 1) for n in node.children if depth + n.descendant_count > MAX_DEPTH]
