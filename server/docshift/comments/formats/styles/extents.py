"""Decide which lines are an entry's own text.

Fixes delete and move an entry by its lines, so a doubtful line is left out and stays where it is.
"""

import re
from collections.abc import Callable, Container, Iterator

_LABELS = (
    "note|notes|nb|warning|warn|caution|important|attention|danger|tip|hint|todo|fixme|hack|bug"
    "|example|examples|usage|see|see also|deprecated|references|remark|remarks"
)
# A label in lower case, such as `note:`, may well be a parameter.
_NOTE = re.compile(
    rf"[*_]{{0,2}}(?=[A-Z])(?i:{_LABELS})[*_]{{0,2}}\s*[:!]|(?:TODO|FIXME|XXX|HACK|NOTE|N\.B)\b"
)
# A directive, a doctest, a fence, a new paragraph or a rule.
_BLOCK = re.compile(r"(?i)\.\.(?: |$)|>>>|```|<(?:p|pre|h\d|hr)\b|<!--|([-=*#~_/+])\1{2,}")
# Where a program fills in text that several docstrings share.
_PLACEHOLDER = re.compile(r"\$?\{++\w+\}+|%\(\w+\)s")
# Words for a linter, a coverage tool or a type checker.
_MARKER = re.compile(
    r"(?:(?:#|//)\s*)?(?::(?:nocov|nodoc|stopdoc|startdoc|reek|call-seq|yields):|(?:--|\+\+)$"
    r"|(?:eslint|tslint|jshint|biome|prettier|oxlint)(?:-disable|-enable|-ignore|:)"
    r"|(?:istanbul|[cv]8) ignore|(?:rubocop|standard|steep):(?:disable|enable|todo|ignore)"
    r"|phpcs:|noqa\b|noinspection\b|NOSONAR|NOPMD|CHECKSTYLE|pylint:|pragma:|type: ignore)"
)
_DEFAULT = re.compile(r"\(?Defaults?(?:\s*[:=]| to | is | value)")
_OPEN_ENDED = re.compile(
    r"(?:[,(\[{|]|\b(?:an?|the|and|or|but|of|to|in|on|at|as|by|for|from|with|if|when|that|which"
    r"|than|is|are|be|not|will|should|must|can|may|see))\Z"
)
# The start of an entry, well formed or not: `size: text`, `size (int)`, `size - text`, `max_size`.
_LIKE_AN_ENTRY = re.compile(
    r"[\\*]*[\w.]+(?<!\.)(?::?$|: | ?\(| +[-=]+ )|[^\W_]*_\w* |\*+\w|:\w[^`]*:(?!`)"
)
_FULL_LINE = 56  # A line that is shorter than this was not broken for lack of room.


def is_aside(text: str) -> bool:
    """Whether an unindented line starts a note, a directive, an example or a tool's marker."""
    return bool(_NOTE.match(text) or _BLOCK.match(text) or _MARKER.match(text))


def is_default(text: str) -> bool:
    """Whether a line gives the default value of the parameter above it."""
    return bool(_DEFAULT.match(text))


def ends_sentence(text: str) -> bool:
    return text.rstrip(")\"'`*").endswith((".", "!", "?", "。"))


def ends_mid_phrase(text: str) -> bool:
    return bool(_OPEN_ENDED.search(text, max(len(text) - 8, 0)))


def is_wrapped(above: str, text: str) -> bool:
    """Whether an unindented line of a docstring clearly continues the line above it."""
    if above.endswith("\\"):
        return True
    if is_aside(text) or _PLACEHOLDER.fullmatch(text):
        return False
    if is_default(text) or text.startswith((")", "]", "}")):
        return True
    if ends_sentence(above) or (text.startswith(":") and _LIKE_AN_ENTRY.match(text)):
        return False
    return ends_mid_phrase(above) or (len(above) >= _FULL_LINE and not _LIKE_AN_ENTRY.match(text))


def extent(
    lines: list[str], span: range, continues: Callable[[str, str], bool], in_example: Container[int]
) -> range:
    """Give the lines of the entry that starts a span.

    A line belongs to it if it is indented under the first, or is inside an example that the
    entry opened. Any other line must come directly under the entry, and `continues` decides from
    the line above and the line's own text.
    """
    last = span.start
    margin = len(lines[last]) - len(lines[last].lstrip())
    for number in span[1:]:
        line = lines[number]
        if not line:
            continue
        text = line.lstrip()
        if len(line) - len(text) > margin:
            if _MARKER.match(text) and number not in in_example:
                break
        elif number not in in_example and (number > last + 1 or not continues(lines[last], text)):
            break
        last = number
    return range(span.start, last + 1)


def items(
    lines: list[str], body: range, continues: Callable[[str, str], bool], in_example: Container[int]
) -> Iterator[range]:
    """Split a section into its entries and whatever else starts at their level."""
    stop = body.start
    for start in body:
        if start >= stop and lines[start] and start not in in_example:
            span = extent(lines, range(start, body.stop), continues, in_example)
            stop = span.stop
            yield span


def text_below(lines: list[str], span: range) -> str:
    """Give the text of a span's lines after the first, without their indentation."""
    return "\n".join([line.strip() for line in lines[span.start + 1 : span.stop]])
