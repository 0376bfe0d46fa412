"""Put a doc's entries in the order of the parameters."""

import re
from collections.abc import Sequence
from itertools import chain

from docshift.comments.doc import Entry
from docshift.comments.editing.editable_comment import EditableComment
from docshift.comments.editing.entry_rows import (
    parent_name,
    row_after,
    rows_of,
    short_name,
)
from docshift.comments.editing.kept_words import words_in
from docshift.comments.prose import flatten
from docshift.config import SECTIONS
from docshift.errors import SourceError

_POINTS_AT_A_NEIGHBOUR = re.compile(
    r"(?i)\b(ditto|likewise|(as|see|the) (above|below)"
    r"|(previous|preceding|next|following) (param|arg))"
)


def reorder_params(editable: EditableComment, order: Sequence[str]) -> None:
    """Swap whole entries among the places that they have."""
    if not (places := _new_places(editable, order)):
        raise SourceError("the entries that are out of order name no parameter")
    moved = set(chain.from_iterable(places.values()))
    if any(e.columns and moved.intersection(e.lines) for e in editable.doc.params):
        raise SourceError("an entry shares its line with other text")
    numbers = (places.get(n, [] if n in moved else [n]) for n in range(len(editable.rows)))
    editable.rows = [editable.rows[number] for number in chain.from_iterable(numbers)]


def reorders_cleanly(editable: EditableComment, order: Sequence[str]) -> bool:
    """Whether entries can move without crossing a heading or a paragraph, or losing their sense."""
    moved = set(chain.from_iterable(_new_places(editable, order).values()))
    if not moved:
        return False
    texts, entries = editable.texts, [e for name in SECTIONS for e in editable.doc.section(name)]
    own = set(chain.from_iterable(map(rows_of, entries)))
    crossed = range(min(moved), row_after(editable, max(moved)))
    if any(texts[number] and number not in own for number in crossed):
        return False
    if _names_look_swapped([e for e in editable.doc.params if e.lines.start in moved]):
        return False
    return not any(_POINTS_AT_A_NEIGHBOUR.search(flatten(e.text)) for e in editable.doc.params)


def _names_look_swapped(entries: list[Entry]) -> bool:
    """Whether a text names another of these parameters and not its own.

    Then the texts may be in the right order under the wrong names, and moving them would hide it.
    """
    names = {entry.name.lower() for entry in entries}
    mentions = ((entry, names.intersection(words_in(entry.text.lower()))) for entry in entries)
    return any(named and entry.name.lower() not in named for entry, named in mentions)


def _new_places(editable: EditableComment, order: Sequence[str]) -> dict[int, list[int]]:
    """For the first row of each entry that moves, give the rows that take its place."""
    rank = {name: number for number, name in enumerate(order) if "." not in name}
    rank = {short_name(name): number for name, number in rank.items()} | rank
    blocks: dict[str, set[int]] = {}
    heads: set[range] = set()
    for entry in editable.doc.params:
        parent = parent_name(entry)
        if parent in rank and (entry.lines not in heads or entry.columns):
            blocks.setdefault(parent, set()).update(_moving_rows(editable, entry))
        heads.add(entry.lines)
    pairs = zip(blocks, sorted(blocks, key=rank.__getitem__), strict=True)
    return {min(blocks[old]): sorted(blocks[new]) for old, new in pairs if old != new}


def _moving_rows(editable: EditableComment, entry: Entry) -> set[int]:
    """A `:type:` field moves with its entry. A `@phpstan-param` that stands apart stays there."""
    rows = rows_of(entry)
    together = len(rows) == max(rows) - min(rows) + 1
    return rows if together or editable.is_string else set(entry.lines)
