"""Take entries out of a doc, and nothing else."""

import re
from collections.abc import Collection

from docshift.comments.doc import Entry, entry_name
from docshift.comments.editing.editable_comment import EditableComment
from docshift.comments.editing.entry_rows import (
    HEADING_ROWS,
    depth,
    heading_of,
    loose_rows,
    parent_name,
    row_after,
    rows_of,
)
from docshift.comments.prose import indent_of
from docshift.errors import SourceError


def removes_cleanly(editable: EditableComment, entry: Entry) -> bool:
    """Whether an entry can go without leaving prose that would be read as another entry's."""
    if not entry.lines or entry.columns:
        return True
    last, texts = entry.lines[-1], editable.joined.lines
    after = row_after(editable, last)
    following = next((number for number in range(after, len(texts)) if texts[number]), None)
    between_params = after > last + 1 and any(
        e.lines.start == following for e in editable.doc.params
    )
    return not (between_params or loose_rows(editable, last))


def remove_entries(
    editable: EditableComment, section: str, names: Collection[str], style: str
) -> None:
    """Remove parameters with their keys, or a whole result. A heading goes with its last entry."""
    entries, texts = editable.doc.section(section), editable.texts
    to_remove = [e for e in entries if section != "params" or _belongs(e, names)]
    editable.removed += to_remove
    gone = set(map(id, to_remove))
    shared = {entry.lines for entry in entries if id(entry) not in gone and not entry.columns}
    rows: set[int] = set()
    for entry in reversed(to_remove):  # so that a cut leaves the columns before it as they are
        if entry.columns:
            rows |= _cut(editable, entry.lines, *entry.columns)
        elif entry.lines in shared:  # as in `x, y : int`
            word, head = rf"[\\*]*\b{re.escape(entry.name)}\b", entry.lines.start
            listed = re.compile(rf"{word}\s*,\s*|,\s*{word}")
            editable.change(head, listed.sub("", editable.rows[head].text, count=1))
            editable.dropped.append(entry.name)
        else:
            rows |= rows_of(entry)
            fields = (texts[n] for each in (entry.lines[:1], *entry.related_lines) for n in each)
            editable.dropped += [*fields, entry.name, entry.type, entry.default, entry.text]
            editable.dropped += (
                re.findall(r"</\w+>$", texts[entry.lines[-1]]) if entry.lines else []
            )
    if style in HEADING_ROWS and rows:
        for heading in _emptied_headings(editable, section, rows, style):
            editable.dropped.append(texts[heading.start])
            rows |= set(range(heading.start, min(row for row in rows if row >= heading.stop)))
    left = [number for number, text in enumerate(editable.texts) if text and number not in rows]
    if not left:
        raise SourceError("the doc has nothing else; delete it")
    editable.delete(rows | _spare_blank_rows(texts, rows, left[0]))


def _cut(editable: EditableComment, lines: range, start: int, end: int) -> set[int]:
    """Cut an entry out of rows that it shares. Give the rows that are left empty."""
    for number in lines:
        text = editable.rows[number].text
        cut = start if number == lines[0] else 0, end if number == lines[-1] else len(text)
        head, tail = text[: cut[0]].strip(), text[cut[1] :].strip()
        editable.dropped.append(text[cut[0] : cut[1]])
        editable.change(number, (text[: indent_of(text)] + f"{head} {tail}".strip()).rstrip())
    return {number for number in lines if not editable.rows[number].text}


def _emptied_headings(
    editable: EditableComment, section: str, rows: set[int], style: str
) -> list[range]:
    texts, entries, emptied = editable.texts, editable.doc.section(section), []
    staying = {entry.lines.start for entry in entries} - rows
    for heading in {heading_of(texts, e, style) for e in entries if e.lines.start in rows}:
        filled = [number for number in range(heading.stop, len(texts)) if texts[number]]
        below = next((number for number in filled if number not in rows), None)
        deeper = below is not None and depth(texts[below]) > depth(texts[heading.start])
        if filled[0] in rows and not (deeper or below in staying):
            emptied.append(heading)
    return emptied


def _spare_blank_rows(texts: list[str], rows: set[int], first_left: int) -> set[int]:
    """Give the blank rows that would meet another, or open the doc, once `rows` are gone."""
    first = next(number for number, text in enumerate(texts) if text)
    spare, blank, cut = set(range(first, first_left)), None, False
    for number, text in enumerate([*texts, ""][first_left:], first_left):
        if number in rows:
            cut = True
            continue
        if cut and blank is not None and not text:
            spare.add(blank)
        blank, cut = None if text else number, False
    return spare


def _belongs(entry: Entry, names: Collection[str]) -> bool:
    return entry_name(entry) in names or parent_name(entry) in names
