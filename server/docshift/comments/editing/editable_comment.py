"""An existing doc as rows of text to edit. Whatever is not edited keeps its bytes."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from docshift.comments.doc import Entry
from docshift.comments.editing.kept_words import require_kept, words_in
from docshift.comments.formats.delimiters import Line
from docshift.comments.formats.parse import parse_comment
from docshift.comments.formats.styles.examples import in_markup_example, in_rest_example
from docshift.comments.prose import JoinedLines
from docshift.config import SECTIONS
from docshift.errors import SourceError
from docshift.syntax.language import Language
from docshift.syntax.symbols import Comment


@dataclass
class EditableComment:
    """A comment's rows, and the doc that was parsed from them.

    An edit records the text that it means to change in `dropped`, `removed` and `renamed`. Adding
    or deleting a row outdates the row numbers in `doc`, so call `verified` before the next edit.
    """

    source: Comment
    language: Language
    ending: str  # of the file's lines

    def __post_init__(self) -> None:
        existing = parse_comment(self.source, self.language)
        self.doc, self._lines = existing.doc, existing.lines
        self.reset()

    def reset(self) -> None:
        self.rows = list(self._lines)
        self.dropped: list[str] = []  # texts whose words may be gone
        self.removed: list[Entry] = []
        self.renamed: dict[str, str] = {}

    def verified(self) -> "EditableComment":
        """Read the edited doc again. Refuse it if it lost a word, or an entry lost its text."""
        result = replace(self, source=self.comment)
        require_kept(self.source.text, result.source.text, self.dropped)
        if self._entry_texts(self.renamed) - result._entry_texts(self.renamed):
            raise SourceError("the edit would change another entry's text")
        return result

    def _entry_texts(self, renamed: Mapping[str, str]) -> Counter[tuple[str, ...]]:
        gone = set(map(id, self.removed))
        kept = (e for name in SECTIONS for e in self.doc.section(name) if id(e) not in gone)
        texts = (f"{entry.name} {entry.text}" for entry in kept)
        if renamed:  # A name may be more than a word, as `$node` and `max-age` are.
            old = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, renamed))})(?!\w)")
            texts = (old.sub(lambda name: renamed[name[0]], text) for text in texts)
        return Counter(tuple(words_in(text)) for text in texts)

    @property
    def texts(self) -> list[str]:
        return [row.text for row in self.rows]

    @cached_property
    def joined(self) -> JoinedLines:
        """The unedited texts."""
        return JoinedLines([line.text for line in self._lines])

    def span(self, rows: range) -> tuple[int, int]:
        """Give the offsets of some rows in `joined`."""
        return self.joined.starts[rows.start], self.joined.starts[rows.stop] - 1

    @cached_property
    def entry_starts(self) -> set[int]:
        entries = (entry for name in SECTIONS for entry in self.doc.section(name))
        return {
            rows.start for entry in entries for rows in (entry.lines, *entry.related_lines) if rows
        }

    @cached_property
    def examples(self) -> set[int]:
        """The unedited rows that are inside an example."""
        joined = self.joined
        return in_rest_example(joined.lines) if self.is_string else in_markup_example(joined)

    def substitute(self, edits: Mapping[tuple[int, int], str]) -> None:
        """Replace spans of `joined`. No span crosses a line's end."""
        whole, pieces, at = self.joined.text, [], 0
        for (start, end), text in sorted(edits.items()):
            pieces += [whole[at:start], text]
            at = end
        texts = "".join([*pieces, whole[at:]]).split("\n")
        self.rows = [replace(row, text=text) for row, text in zip(self.rows, texts, strict=True)]

    @property
    def body(self) -> range:
        """The rows from the first that has text to the last."""
        filled = [number for number, row in enumerate(self.rows) if row.text]
        return range(filled[0], filled[-1] + 1) if filled else range(0)

    def change(self, number: int, text: str) -> None:
        self.rows[number] = replace(self.rows[number], text=text)

    def insert(self, at: int, texts: list[str]) -> None:
        margin = self._margin
        self.rows[at:at] = [Line(margin if t else margin.rstrip(), t, self.ending) for t in texts]

    def delete(self, numbers: set[int]) -> None:
        self.rows = [row for number, row in enumerate(self.rows) if number not in numbers]

    @property
    def comment(self) -> Comment:
        first, last, rows = self._lines[0], self._lines[-1], list(self.rows)
        block = first.before.startswith("/*")
        if len(self._lines) == 1 and len(rows) > 1 and (block or self.is_string):
            # A one-line doc has grown, so its delimiters move to lines of their own.
            closing = last.after.strip()
            if block:
                last = Line(self.source.indent + " ", "", closing)
                rows = [Line("/**", "", self.ending), *map(self._inner, rows), last]
            else:  # A docstring's text still starts on its first line.
                last = Line(self.source.indent, "", closing)
                rows = [*(row if row is rows[0] else self._inner(row) for row in rows), last]
            first = rows[0]
        pieces = []
        for number, row in enumerate(rows):
            before = first.before if number == 0 else self._inner(row).before
            ended = row.after.endswith(("\n", "\r"))
            after = row.after if ended else self.ending
            pieces.append(before + row.text + (last.after if number == len(rows) - 1 else after))
        return replace(self.source, text="".join(pieces))

    def _inner(self, row: Line) -> Line:
        """Give a row the margin of an inner line, if it has the opening delimiter instead."""
        opens = row.before == self._lines[0].before and row.before != self._margin
        return replace(row, before=self._margin) if opens and row.text else row

    @property
    def is_string(self) -> bool:
        return self.source.text.endswith(('"', "'")) and self.language.docs.docstrings

    @property
    def _margin(self) -> str:
        indent, opening = self.source.indent, self._lines[0].before
        if self.is_string:
            return indent
        usual = (line.before for line in self._lines[1:] if line.text)
        return next(usual, indent + (" * " if opening.startswith("/*") else opening))
