"""Which rows of a doc go with an entry: its own, its heading, and the prose after it."""

import re
from itertools import chain

from docshift.comments.doc import Entry, entry_name
from docshift.comments.editing.editable_comment import EditableComment
from docshift.comments.formats.styles.extents import is_aside
from docshift.comments.prose import indent_of

HEADING_ROWS = {"google": 1, "numpy": 2}
_TAG = re.compile(r"@|:\w[^`]*:(?!`)|</?(param|typeparam|returns|exception|remarks|see|example)")


def short_name(name: str) -> str:
    return name.rpartition(".")[2].strip("_")


def parent_name(entry: Entry) -> str:
    """Give the parameter that an entry is about: `options` for `options.depth`."""
    return re.split(r"[.\[]", entry_name(entry))[0]


def rows_of(entry: Entry) -> set[int]:
    return set(chain(entry.lines, *entry.related_lines))


def depth(text: str) -> int:
    return indent_of(text.expandtabs(4))


def heading_of(texts: list[str], entry: Entry, style: str) -> range:
    """Give the rows of the heading above an entry, or its own first row if it has no heading."""
    start = entry.lines.start
    if style == "numpy":
        rule = next(n for n in range(start, 0, -1) if re.fullmatch(r"\s*[-=]{3,}", texts[n]))
        return range(rule - 1, rule + 1)
    if style == "google":
        margin = depth(next(texts[n] for n in entry.lines if texts[n]))
        above = (n for n in range(start - 1, -1, -1) if texts[n].endswith(":"))
        start = next((n for n in above if depth(texts[n]) < margin), start - 1)
    return range(start, start + 1)


def loose_rows(editable: EditableComment, last: int) -> range:
    """Give the prose directly under an entry's last row, which may belong to the entry."""
    texts, stop = editable.joined.lines, last + 1
    while stop < len(texts) and (text := texts[stop].strip()) and stop not in editable.entry_starts:
        underlined = re.fullmatch(r"\s*[-=]{3,}", "".join(texts[stop + 1 : stop + 2]))
        heading = underlined or re.fullmatch(r"[A-Z]\w*( \w+)?:", text)
        if heading or is_aside(text) or _TAG.match(text):
            break
        stop += 1
    return range(last + 1, stop)


def row_after(editable: EditableComment, last: int) -> int:
    """Give the row after an entry, and after all prose that may be read as part of it."""
    if not editable.source.text.startswith("/*"):
        return loose_rows(editable, last).stop
    texts = editable.joined.lines
    for number in range(last + 1, len(texts)):  # A tag's text runs on to the next tag.
        if _TAG.match(texts[number].lstrip()) and number not in editable.examples:
            break
        last = number if texts[number] else last
    return last + 1
