"""A text to work on, saved or not, and where it belongs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import tee
from pathlib import Path

from docshift.comments.convention import Convention
from docshift.comments.infer import Votes
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol
from docshift.workspace.retrieve import Query
from docshift.workspace.survey import survey
from docshift.workspace.workspace import Workspace
from docshift.writer.earlier import EarlierText, earlier_texts
from docshift.writer.outline import Outliner


@dataclass
class Document:
    workspace: Workspace
    path: Path
    parsed: Parsed
    encoding: str = "utf-8"
    typed: Sequence[str] = ()  # the editor's earlier texts, the newest first
    _earlier: dict[bool, Iterator[EarlierText]] = field(default_factory=dict, init=False)

    @property
    def relative_path(self) -> str:
        return self.workspace.relative(self.path)

    @cached_property
    def votes(self) -> Votes:
        return survey(self.parsed, self.workspace.ledger).votes

    def earlier_texts(self, recent: bool) -> Iterator[EarlierText]:
        """Give the file's earlier texts. Each is read and parsed once, for all of its symbols."""
        texts = self._earlier.get(recent) or earlier_texts(
            self.path, self.parsed.language, self.typed, recent
        )
        self._earlier[recent], texts = tee(texts)
        return texts

    def query(self, symbol: Symbol) -> Query:
        return Query.of(self.relative_path, self.parsed, symbol)

    def convention(self, symbol: Symbol) -> Convention:
        usual = self.workspace.convention(self.path, self.parsed.language, symbol, self.votes)
        typed = symbol.doc.text if symbol.doc else ""  # An empty docstring keeps its quotes.
        return replace(usual, quotes=typed[:3]) if typed in ('"' * 6, "'" * 6) else usual

    def outliner(self, symbol: Symbol, convention: Convention) -> Outliner:
        language = self.parsed.language
        return Outliner(self.query(symbol), language, convention, self.workspace.habits(language))

    def is_docshifts(self, symbol: Symbol) -> bool:
        """Whether Docshift wrote a symbol's doc, and nobody has reworded it."""
        return bool(
            symbol.doc and self.workspace.ledger.holds(symbol.qualified_name, symbol.doc.text)
        )
