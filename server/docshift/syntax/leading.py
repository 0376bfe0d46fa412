"""Docs that stand above their symbol, as one block comment or a run of line comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from docshift.syntax.lines import Lines
from docshift.syntax.nodes import comment
from docshift.syntax.symbols import Comment, Placement

_NEVER = "(?!)"
# A block comment that is about the file or a type, and not about what follows it.
_STANDALONE = re.compile(
    r"(?s)/\*.*?(@(file|fileoverview|license|copyright|module|packageDocumentation|typedef|import"
    r"|callback|jsx\w*|flow|\w+-environment)\b|\bCopyright\b)"
)


@dataclass(frozen=True)
class Marker:
    """How a language tells a doc from other comments. The texts are regular expressions."""

    doc: str  # how a doc comment starts
    sticky: str = _NEVER  # in a comment that acts on the next line, so must stay just above it
    reaches: bool = True  # whether a doc may be a blank line away
    transparent: str = _NEVER  # a line that is no comment, but may follow a doc


def doc_above(start: int, root: Node, lines: Lines, marker: Marker) -> Comment | None:
    """Find the doc of what starts at an offset. Other comments may come between."""
    run: list[Comment] = []
    for above in _comments_above(start, root, lines, marker):
        is_doc = re.match(marker.doc, above.text) and not _sticks(above, marker)
        block = above.text.startswith("/*")
        trailing = not block and lines.before(above.start).strip()
        if trailing or (above.gap and (run or not (is_doc and marker.reaches))):
            break
        if is_doc and block and not run:
            return None if _STANDALONE.match(above.text) and _is_header(above) else above
        if is_doc and not block:
            run.append(above)
        elif run:
            break
    if len(run) > 1 and run[0].text == "//":  # Go's separator before a directive
        del run[0]
    return comment(run[-1].start, run[0].end, lines) if run else None


def _is_header(found: Comment) -> bool:
    """Whether a comment that mentions a licence or the file has nothing of a function's doc."""
    typedef = re.search(r"@(typedef|callback)\b", found.text)
    return bool(typedef) or ((found.gap or found.start == 0) and "@param" not in found.text)


def placement_above(
    start: int, existing: Comment | None, root: Node, lines: Lines, marker: Marker
) -> Placement:
    """Place a doc above what starts at an offset, or in place of the one it has."""
    if existing is not None:
        return Placement(existing.start, existing.end, existing.indent)
    for above in _comments_above(start, root, lines, marker):
        shares_line = lines.before(start).strip()
        if (
            above.gap
            or lines.before(above.start).strip()
            or not (shares_line or _sticks(above, marker))
        ):
            break
        start = above.start
    indent, before = lines.indent(start), lines.before(start)
    if before.strip():  # Other code shares the line, so the symbol moves down.
        cut = start - (len(before) - len(before.rstrip()))
        indent += "\t" if "\t" in indent else "  "
        return Placement(cut, start, indent, "\n" + indent, "\n" + indent)
    at = start - len(before)
    return Placement(at, at, indent, indent, "\n", may_add_gap=marker.reaches)


def _sticks(found: Comment, marker: Marker) -> bool:
    return "\n" not in found.text and bool(re.search(marker.sticky, found.text))


def _comments_above(start: int, root: Node, lines: Lines, marker: Marker) -> Iterator[Comment]:
    """Go up through the comments before an offset. Grammars disagree on whose children they are."""
    while True:
        end = start
        while end and lines.data[end - 1 : end].isspace():
            end -= 1
        node = root.descendant_for_byte_range(end - 1, end) if end else None
        while node and node.parent and "comment" in node.parent.type:
            node = node.parent
        if node and "comment" in node.type:
            start = node.start_byte
            yield comment(start, end, lines)
        elif end and re.match(marker.transparent, lines.before(end).decode(errors="replace")):
            start = end - len(lines.before(end))
        else:
            return
