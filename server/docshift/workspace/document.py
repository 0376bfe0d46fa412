"""A text to work on, saved or not, and where it belongs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from docshift.analysis.evidence import Evidence
from docshift.analysis.facts import Facts
from docshift.comments.convention.infer import Votes
from docshift.comments.formats.convention import Convention
from docshift.syntax.encoding import stored_path
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol
from docshift.workspace.evidence.files import File, Files
from docshift.workspace.evidence.gather import gather
from docshift.workspace.index.file_stats import file_stats
from docshift.workspace.workspace import Workspace


@dataclass(eq=False)
class Document:
    workspace: Workspace
    path: Path
    parsed: Parsed
    encoding: str = "utf-8"
    typed: Sequence[str] = ()  # the editor's earlier texts, the newest first

    @property
    def relative_path(self) -> str:
        return self.workspace.relative(self.path)

    @cached_property
    def votes(self) -> Votes:
        return file_stats(self.parsed, self.workspace.ledger).votes

    def convention(self, symbol: Symbol) -> Convention:
        usual = self.workspace.convention(self.path, self.parsed.language, symbol, self.votes)
        typed = symbol.doc.text if symbol.doc else ""  # An empty docstring keeps its quotes.
        return replace(usual, quotes=typed[:3]) if typed in ('"' * 6, "'" * 6) else usual

    @cached_property
    def _file(self) -> File:
        return File(stored_path(self.relative_path), self.parsed)

    def evidence(self, symbol: Symbol, facts: Facts, local: bool = True) -> Evidence:
        """Gather what the repository says about the things that a symbol uses.

        The symbol's own doc is no part of it. Only a `local` model sees files that git ignores.
        """
        return gather(Files(self.workspace, self._file, local), symbol, facts)

    def is_docshifts(self, symbol: Symbol) -> bool:
        """Whether Docshift wrote a symbol's doc, and nobody has reworded it."""
        return bool(
            symbol.doc and self.workspace.ledger.holds(symbol.qualified_name, symbol.doc.text)
        )
