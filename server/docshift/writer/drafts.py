"""What the writers give back."""

from dataclasses import dataclass, replace

from docshift.comments.doc import Doc
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol
from docshift.workspace.index.example import Example
from docshift.writer.bodies.checks import place_body
from docshift.writer.edits import Edit, over_doc, place


@dataclass(frozen=True)
class Draft:
    text: str
    edit: Edit
    examples: list[Example]
    seconds: float

    def edit_at(self, parsed: Parsed, symbol: Symbol) -> Edit:
        """Give the edit again, for a later text in which the symbol has only moved."""
        raise NotImplementedError


@dataclass(frozen=True)
class DocDraft(Draft):
    """A whole new doc. Its text has plain line ends."""

    doc: Doc
    gap: bool  # whether a blank line follows it

    def edit_at(self, parsed: Parsed, symbol: Symbol) -> Edit:
        return replace(place(parsed, symbol, self.text, self.gap), dropped=self.edit.dropped)


@dataclass(frozen=True)
class RevisedDoc(Draft):
    """An existing doc with parts changed. Its text has the file's own line ends."""

    def edit_at(self, parsed: Parsed, symbol: Symbol) -> Edit:
        return over_doc(symbol, self.text, self.edit.dropped)


@dataclass(frozen=True)
class BodyDraft(Draft):
    """The statements of a function's body. Its text has plain line ends."""

    def edit_at(self, parsed: Parsed, symbol: Symbol) -> Edit:
        return place_body(parsed, symbol, self.text)
