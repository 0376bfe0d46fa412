"""Where a doc's prose names a parameter."""

import re
from collections.abc import Container, Iterator

from docshift.comments.prose import JoinedLines

# Markup that can refer to nothing but a parameter.
_REFERENCE = re.compile(r"(?:<paramref\s+name\s*=\s*[\"']|:paramref:`|@option\s+)([\w$]+)")
_CODE_SPAN = re.compile(
    r"(?P<role>:[\w:]+:)?`+[^`\n]+`+(?P<link>_)?|\{@code\s[^{}]*\}"
    r"|<(?P<tag>c|code|tt|var|i|em)>[^<\n]*</(?P=tag)>|(?<![\w*+])(?P<mark>[*+]{1,2})\w+(?P=mark)"
)
# Not a member, tag, call or part of a path, and not the keyword of another function's argument.
_NAME = re.compile(r"(?<![\w.#@/\\-])(?<!->)(?<!::)\$?(\w+)(?![\w(/-])")
_OTHER_USE = re.compile(r"\"[^\"]*\"|'[^']*'|[(,]\s*\w+\s*=(?!=)")
# A word that looks like code: `$size`, `max_size`, `maxSize`, or `size is None`.
_AS_A_NAME = re.compile(
    r"\$|\w*([^\W_]_[^\W_]|[a-z][A-Z])|\w+ is (not )?\W*(?i:true|false|none|null|nil)\b"
)


def references(text: str, names: Container[str]) -> Iterator[tuple[int, int]]:
    return (found.span(1) for found in _REFERENCE.finditer(text) if found[1] in names)


def mentions(
    joined: JoinedLines, names: Container[str], examples: set[int]
) -> Iterator[tuple[int, int]]:
    """Find the names that are marked as code, or that look like it.

    A plain word in a sentence is left alone, and so is an example, which has variables of its own.
    """
    lines, text = joined.lines, joined.text
    examples = examples | _example_tag_lines(lines)
    marked, excluded = set[int](), set[int]()
    for span in _CODE_SPAN.finditer(text):
        elsewhere = span["link"] or span["role"] not in (None, ":obj:", ":code:", ":attr:")
        (excluded if elsewhere else marked).update(range(*span.span()))
        for use in _OTHER_USE.finditer(text, *span.span()):
            excluded.update(range(*use.span()))
    for found in _NAME.finditer(text):
        if found[1] in names and (at := found.start(1)) not in excluded:
            line = joined.line_at(at)
            in_example = line in examples or lines[line].lstrip().startswith(">>>")
            if not in_example and (at in marked or _AS_A_NAME.match(text, found.start())):
                yield found.span(1)


def _example_tag_lines(lines: list[str]) -> set[int]:
    """Find the lines of each `@example`."""
    found, inside = set(), False
    for number, line in enumerate(lines):
        if inside := line.startswith("@example") or (inside and not line.startswith("@")):
            found.add(number)
    return found
