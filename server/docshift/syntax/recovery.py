"""Parse broken source so that a half-typed line does not hide the code after it."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from tree_sitter import Node, Parser

from docshift.syntax.language import Language
from docshift.syntax.limits import check_nesting

_MAX_TRIES = 16
_MAX_BYTES = 2**20
# Hiding one of these would turn a string or a comment into code.
_OPENS_TEXT = re.compile(rb"\"\"\"|'''|`|/\*|\*/")


def parse_tolerantly(real: bytes, language: Language) -> tuple[Node, list[int]]:
    """Give the tree, and the offset of each line that was hidden from the parser to get it."""
    parser = Parser(language.grammar)

    def parse(data: bytes) -> Node:
        if data == real:
            root = parser.parse(real).root_node
        else:  # Nodes read their text from this buffer when asked, and so give the real one.
            root = parser.parse(buffer := bytearray(data)).root_node
            buffer[:] = real
        check_nesting(root)
        return root

    root, hidden = parse(data := language.speed_up_parsing(real)), list[int]()
    if not root.has_error:
        return root, hidden
    errors = error_spans(root)
    if (rewritten := language.avoid_grammar_gaps(data)) != data:
        candidate = parse(rewritten)
        if _size(remaining := error_spans(candidate)) <= _size(errors):
            data, root, errors = rewritten, candidate, remaining
    for start, end in islice(_dangling_lines(data), _MAX_TRIES if len(data) <= _MAX_BYTES else 0):
        if not errors:
            break
        candidate = parse(patched := data[:start] + b"_".ljust(end - start) + data[end:])
        if _size(remaining := error_spans(candidate)) < _size(errors):
            data, root, errors = patched, candidate, remaining
            hidden.append(start)
    return root, hidden


def error_spans(root: Node) -> list[range]:
    spans, pending = [], [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            spans.append(range(node.start_byte, node.end_byte + 1))
        else:
            pending.extend(child for child in node.children if child.has_error)
    return spans


def _size(spans: list[range]) -> int:
    return sum(map(len, spans))


def _dangling_lines(data: bytes) -> Iterator[tuple[int, int]]:
    """Find the lines that open a bracket which the next line does not continue."""
    for line, following in pairwise(re.finditer(rb"(?m)^([ \t]*)(\S[^\r\n]*)", data)):
        code = line[2]
        opened = sum(map(code.count, b"([{")) - sum(map(code.count, b")]}"))
        if opened > 0 and len(following[1]) <= len(line[1]) and not _OPENS_TEXT.search(code):
            yield line.span(2)
