"""A text to work on, saved or not, and where it belongs."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from docshift.comments.infer import Votes
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol
from docshift.workspace.retrieve import Query
from docshift.workspace.survey import survey
from docshift.workspace.workspace import Workspace


@dataclass
class Document:
    workspace: Workspace
    path: Path
    parsed: Parsed
    encoding: str = "utf-8"

    @property
    def relative_path(self) -> str:
        return self.workspace.relative(self.path)

    @cached_property
    def votes(self) -> Votes:
        return survey(self.parsed, self.workspace.ledger).votes

    def query(self, symbol: Symbol) -> Query:
        return Query.of(self.relative_path, self.parsed, symbol)
