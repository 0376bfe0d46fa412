"""Rename a doc's parameters, in their entries and in its prose."""

import re
from collections.abc import Container, Iterator, Mapping

from docshift.comments.doc import Entry, entry_name
from docshift.comments.editing.editable_comment import EditableComment
from docshift.comments.editing.entry_rows import parent_name
from docshift.comments.editing.mentions import mentions, references
from docshift.errors import SourceError

_LABEL = r"\s*(?:[@:][\w-]+|<param\s+name\s*=\s*[\"'])?\s*"
_MARKS = r"(?:[\\*]*\w+\s*,\s*)*?[\[*\\&$.`\s]*"  # with the names before it in `x, y : int`


def rename_params(
    editable: EditableComment, renames: Mapping[str, str], ambiguous: Container[str]
) -> None:
    """Rename entries with their keys. An `ambiguous` name may mean something else in the prose."""
    joined, edits = editable.joined, dict[tuple[int, int], str]()
    for entry in editable.doc.params:
        name = entry_name(entry)
        old = name if name in renames else parent_name(entry)
        if old in renames:
            edits |= dict.fromkeys(_name_spans(editable, entry, old), renames[old])
    in_prose = {old.rpartition(".")[2]: new.rpartition(".")[2] for old, new in renames.items()}
    unambiguous = {name for name in in_prose if name not in ambiguous}
    heads = {at for span in edits for at in range(*span)}
    for start, end in (
        *references(joined.text, in_prose),
        *mentions(joined, unambiguous, editable.examples),
    ):
        if start not in heads:
            edits[start, end] = in_prose[joined.text[start:end]]
    editable.renamed |= in_prose
    editable.dropped += [joined.text[start:end] for start, end in edits]
    editable.substitute(edits)


def name_entry(editable: EditableComment, first_word: str, name: str) -> None:
    """Insert a name into a tag that lacks one, and whose first word was taken for its name."""
    entry = next(each for each in editable.doc.params if entry_name(each) == first_word)
    start, _ = next(_name_spans(editable, entry, first_word))
    editable.removed.append(entry)
    editable.substitute({(start, start): f"{name} "})


def _name_spans(editable: EditableComment, entry: Entry, name: str) -> Iterator[tuple[int, int]]:
    """Find the name after the entry's label and type, which may hold the same word."""
    joined, own = editable.joined, rf"({re.escape(name)})(?![\w$])"
    type_ = r"\s*".join(map(re.escape, entry.type.replace(" ", "")))
    typed = rf"(?:[{{\[]?\s*(?:\.\.\.)?{type_}\s*[}}\]]?(?![\w:])\s*)?" if type_ else ""
    start, end = editable.span(entry.lines)
    start += entry.columns[0] if entry.columns else 0
    heads = (_LABEL + _MARKS + own, _LABEL + typed + _MARKS + own)
    # Only in Sphinx's `:param date date:` does a bare type come first.
    ordered = heads[::-1] if joined.text[start:end].lstrip().startswith(":") else heads
    found = (re.compile(head).match(joined.text, start, end) for head in ordered)
    if not (first := next(filter(None, found), None)):
        raise SourceError(f"the name `{name}` was not found in its entry")
    yield first.span(1)
    for rows in entry.related_lines:
        field = re.compile(rf"(?s)(?:\s*:type\s+[\\*]*|.*\$){own}")
        if other := field.match(joined.text, *editable.span(rows)):
            yield other.span(1)
