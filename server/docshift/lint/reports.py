"""Which of a file's failed rules are reported. This needs the index, but not the file."""

from dataclasses import dataclass
from typing import TypeVar

from docshift.lint.baseline import accepted
from docshift.lint.rules.result import RuleResult
from docshift.lint.thresholds import is_enforced
from docshift.syntax.language import Language
from docshift.syntax.symbols import Symbol
from docshift.workspace.index.queries import SymbolName
from docshift.workspace.workspace import Workspace


@dataclass(frozen=True)
class Report:
    """A failure to show, of a symbol that was parsed or of one that the index names."""

    symbol: Symbol | SymbolName
    result: RuleResult

    @property
    def key(self) -> str:
        """Its identity in a baseline. It has no line number, so it survives edits."""
        return f"{self.symbol.qualified_name} {self.result.code} {self.result.subject}".rstrip()

    @property
    def message(self) -> str:
        return f"{self.symbol.qualified_name}: {self.result.message}"


R = TypeVar("R", bound=Report)


def is_reported(failure: RuleResult, workspace: Workspace, language: Language) -> bool:
    repo_stats, listed = workspace.repo_stats(language), failure.listed_exceptions
    if listed and listed & repo_stats.lineage((failure.subject,)):
        return False  # The doc lists a base class of the exception.
    return is_enforced(failure.vote_key, repo_stats.votes(), workspace.settings)


def not_in_baseline(reports: list[R], workspace: Workspace, path: str) -> list[R]:
    known = accepted(workspace.root, path) if reports else ()
    return [report for report in reports if report.key not in known]
