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


def opens_with(directives: str) -> str:
    """Give a pattern for a line of a comment whose first words are one of these directives."""
    return rf"^[\s/*#]*+(?:{directives})"


# Next-line directives of tools that serve many languages, and the usual way to name one.
_NEXT_LINE = opens_with(
    r"(?:c[sS]pell: )?[@\w:.-]+-next-line\b|noinspection\b|nosem(?:grep)?\b|skipcq\b"
    r"|(?:codeql|lgtm) ?\[|deepcode ignore\b|(?:prettier|csharpier|dprint)-ignore(?![\w-])"
)


@dataclass(frozen=True)
class Marker:
    """How a language tells a doc from other comments. Each string is a regular expression."""

    doc: str  # how a doc comment starts
    directive: str = _NEVER  # a comment for a tool that acts on the next line of code
    allows_gap: bool = True  # whether a doc may be separated from its code by a blank line
    skipped_line: str = _NEVER  # a line such as `#if`, which may come between a doc and its code
    annotation: str = _NEVER  # a line comment for a tool, which may interrupt a doc
    continuation: str = _NEVER  # a line comment that belongs to an annotation just above it


def doc_above(start: int, root: Node, lines: Lines, marker: Marker) -> Comment | None:
    """Find the doc of what starts at an offset. Other comments may come between."""
    run: list[Comment] = []
    has_prose = False  # whether the run has a line that could not belong to an annotation
    for above in _comments_above(start, root, lines, marker):
        is_directive = _is_directive(above, marker)
        annotates = re.match(marker.annotation, above.text)
        is_doc = re.match(marker.doc, above.text) and not is_directive and not annotates
        block = above.text.startswith("/*")
        trailing = not block and lines.before(above.start).strip()
        may_have_gap = marker.allows_gap and not run and (is_doc or is_directive)
        if trailing or (above.gap and not may_have_gap):
            break
        if is_doc and block and not run:
            return None if _STANDALONE.match(above.text) and _is_header(above) else above
        if is_doc and not block:
            run.append(above)
            has_prose |= not re.match(marker.continuation, above.text)
        elif annotates:
            # The lines below it are its own continuation, or blank.
            if not has_prose and (is_directive or all(len(line.text) == 1 for line in run)):
                run.clear()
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
    start = _above_directives(start, root, lines, marker)
    indent, before = lines.indent(start), lines.before(start)
    if before.strip():  # Other code shares the line, so the symbol moves down.
        cut = start - (len(before) - len(before.rstrip()))
        indent += "\t" if "\t" in indent else "  "
        return Placement(cut, start, indent, "\n" + indent, "\n" + indent)
    at = start - len(before)
    above = next(_comments_above(start, root, lines, marker), None)
    if above and not above.gap and _is_directive(above, marker) and "-next-line" in above.text:
        obstacle = "the code above ends in a directive for it; put that on a line of its own"
        return Placement(at, at, indent, obstacle=obstacle)
    return Placement(at, at, indent, indent, "\n", may_add_gap=marker.allows_gap)


def _above_directives(start: int, root: Node, lines: Lines, marker: Marker) -> int:
    """Give where a new doc goes: above any comments on the code's line, and above its directives.

    A directive's reason may wrap onto further comments, and some tools look past blank lines.
    """
    must_move = bool(lines.before(start).strip())
    for above in _comments_above(start, root, lines, marker):
        is_directive = _is_directive(above, marker)
        is_header = above.text.startswith("/**") and not is_directive and not must_move
        if is_header or (above.gap and not (is_directive and marker.allows_gap)):
            break
        must_move |= is_directive
        if must_move and not lines.before(above.start).strip():
            start, must_move = above.start, False
    return start


def _is_directive(found: Comment, marker: Marker) -> bool:
    """Whether a comment is a directive for the next line, which no doc may separate from it."""
    rows = found.text.splitlines()
    if len(rows) > 1 and re.match(marker.doc, found.text):
        # A doc may hold a directive among its own lines.
        rows = [] if any(re.match(r"[\s*]*@", row) for row in rows[1:]) else rows[:1]
    elif len(rows) > 1:
        # ESLint reads a block's first words, and TypeScript its last line.
        worded = [row for row in rows if row.strip("/* \t")]
        rows = worded[:1] + worded[-1:]
    return any(re.search(marker.directive, row) or re.match(_NEXT_LINE, row) for row in rows)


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
        elif end and re.match(marker.skipped_line, lines.before(end).decode(errors="replace")):
            start = end - len(lines.before(end))
        else:
            return
