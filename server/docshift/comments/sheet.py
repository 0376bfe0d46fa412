"""An existing doc as rows of text to edit. Whatever is not edited keeps its bytes."""

from dataclasses import dataclass, replace

from docshift.comments.existing import parse_comment
from docshift.comments.frames import Line
from docshift.syntax.language import Language
from docshift.syntax.symbols import Comment


@dataclass
class Sheet:
    """The entries of `doc` know their rows. After any change, read `comment` into a new sheet."""

    source: Comment
    language: Language
    ending: str  # of the file's lines

    def __post_init__(self) -> None:
        existing = parse_comment(self.source, self.language)
        self.doc, self.traits, self._lines = existing.doc, existing.traits, existing.lines
        self.rows = list(existing.lines)

    @property
    def texts(self) -> list[str]:
        return [row.text for row in self.rows]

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
        if len(self._lines) == 1 and len(rows) > 1 and (block or self._is_string):
            # A doc of one line opens out.
            opening = [Line("/**", "", self.ending)] * block
            last = Line(self.source.indent + " " * block, "", last.after.strip())
            rows = [
                *opening,
                *(self._inner(r) if block or r is not rows[0] else r for r in rows),
                last,
            ]
            first = rows[0]
        pieces = []
        for number, row in enumerate(rows):
            before = first.before if number == 0 else self._inner(row).before
            ended = row.after.endswith(("\n", "\r"))
            after = row.after if ended else self.ending
            pieces.append(before + row.text + (last.after if number == len(rows) - 1 else after))
        return replace(self.source, text="".join(pieces))

    def _inner(self, row: Line) -> Line:
        """Give a row as it would be anywhere but first, where it follows the delimiter."""
        opens = row.before == self._lines[0].before and row.before != self._margin
        return replace(row, before=self._margin) if opens and row.text else row

    @property
    def _is_string(self) -> bool:
        return self.source.text.endswith(('"', "'")) and self.language.name == "python"

    @property
    def _margin(self) -> str:
        indent, opening = self.source.indent, self._lines[0].before
        if self._is_string:
            return indent
        usual = (line.before for line in self._lines[1:] if line.text)
        return next(usual, indent + (" * " if opening.startswith("/*") else opening))
