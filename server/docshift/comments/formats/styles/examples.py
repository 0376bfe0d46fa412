"""Find the lines of a doc that are inside an example, where nothing is a heading or an entry.

The line that opens an example is not inside it. An example that is never closed hides nothing.
"""

import re

from docshift.comments.prose import JoinedLines

_FENCE = re.compile(r"`{3,}|^\s*~{3,}")
_REST_OPENER = re.compile(r"\.\.(?: |$)|(?:Examples?|Usage):$")
_HTML = re.compile(r"(?i)<(/?)(pre|code)\b[^<>]*>|<!--|-->")
_BRACE = re.compile(r"\{@(?:code|literal|snippet)\b|[{}]")


def in_rest_example(lines: list[str]) -> set[int]:
    """Find fences, doctests, and what is indented under `::`, a directive or `Example:`."""
    inside = _in_fence(lines, tildes=False)  # Tildes underline a heading.
    margin, doctest = None, False
    for number, line in enumerate(lines):
        if not line:
            margin = None if doctest else margin
            continue
        text = line.lstrip()
        indent = len(line) - len(text)
        if margin is not None and indent + doctest > margin:
            inside.add(number)
        elif number not in inside:
            doctest = text.startswith(">>>")
            opens = doctest or text.endswith("::") or _REST_OPENER.match(text)
            margin = indent if opens else None
    return inside


def in_markup_example(joined: JoinedLines) -> set[int]:
    """Find fences, HTML's `<pre>`, `<code>` and comments, and Javadoc's `{@code}` and its like."""
    text, lines = joined.text, joined.lines
    inside = _in_fence(lines, tildes=True) if "```" in text or "~~~" in text else set()
    spans = _html_spans(text) if "<" in text else []
    if "{@" in text and any(line.count("{") > line.count("}") for line in lines):
        spans += _inline_tag_spans(text)
    reached = 0
    for start, end in sorted(spans):
        if end > reached and text.find("\n", max(start, reached), end) >= 0:
            inside.update(range(joined.line_at(max(start, reached)) + 1, joined.line_at(end) + 1))
            reached = end
    return inside


def _in_fence(lines: list[str], tildes: bool) -> set[int]:
    inside: set[int] = set()
    opened, opening = 0, ""
    for number, line in enumerate(lines):
        if "```" not in line and not (tildes and "~~~" in line):
            continue
        fences = _FENCE.findall(line)
        if len(fences) != 1:  # Two are a code span.
            continue
        fence = fences[0].lstrip()
        if not opening or (fence == opening and not line.endswith(fence)):
            opened, opening = number, fence  # A fence that names a language never closes one.
        elif fence.startswith(opening):
            inside.update(range(opened + 1, number + 1))
            opening = ""
    return inside


def _html_spans(text: str) -> list[tuple[int, int]]:
    spans, opened = [], dict[str, int]()
    for tag in _HTML.finditer(text):
        name = (tag[2] or "comment").lower()
        if not tag[1] and tag[0] != "-->":
            opened[name] = tag.start()
        elif name in opened:
            spans.append((opened.pop(name), tag.start()))
    return spans


def _inline_tag_spans(text: str) -> list[tuple[int, int]]:
    spans, opened = [], []
    for brace in _BRACE.finditer(text):
        if brace[0] != "}":
            opened.append(brace)
        elif opened and (opening := opened.pop())[0] != "{":
            spans.append((opening.start(), brace.start()))
    return spans
