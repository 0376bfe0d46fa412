"""What the index already knows of each file's docs, so that a check parses few files."""

from collections import Counter
from pathlib import PurePosixPath

from docshift.lint.reports import Report, is_reported, not_in_baseline
from docshift.lint.rules.params import SUSPECT
from docshift.lint.rules.result import RuleResult
from docshift.lint.thresholds import is_enforced
from docshift.syntax.language import Language
from docshift.syntax.languages import language_of
from docshift.syntax.parse import Parsed
from docshift.workspace.index import queries
from docshift.workspace.workspace import Workspace


class CheckSummary:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._indexed = queries.indexed_paths(workspace.index)
        self._with_symbols = queries.paths_with_symbols(workspace.index)
        self._coverage: dict[str, Counter[tuple[str, bool]]] = {}
        self._enforced: dict[str, list[str]] = {}

    def reports(self, path: str, missing: bool, baseline: bool) -> list[Report] | None:
        """Give a file's findings, or None if it must be read to know them.

        That is so if it has no symbols and may be generated, if it lacks a doc that `missing` asks
        for, or if history must decide on one of its entries.
        """
        workspace, language = self._workspace, language_of(PurePosixPath(path))
        if path not in self._with_symbols or language is None:
            return None
        documented, wanted = self.coverage(path)
        if missing and documented < wanted:
            return None
        rows = queries.failures_of_file(workspace.index, path, self._enforced_keys(language))
        failures = [Report(symbol, RuleResult.unpack(packed)) for symbol, packed in rows]
        if any(each.result.code == SUSPECT for each in failures):
            return None
        found = [each for each in failures if is_reported(each.result, workspace, language)]
        return not_in_baseline(found, workspace, path) if baseline else found

    def _enforced_keys(self, language: Language) -> list[str]:
        """List the vote keys worth fetching. Most failures are of rules that are not enforced."""
        if language.name not in self._enforced:
            workspace = self._workspace
            votes, keys = (
                workspace.repo_stats(language).votes(),
                queries.failed_vote_keys(workspace.index),
            )
            self._enforced[language.name] = [
                key for key in keys if is_enforced(key, votes, workspace.settings)
            ]
        return self._enforced[language.name]

    def coverage(self, path: str, parsed: Parsed | None = None) -> tuple[int, int]:
        """Count a file's symbols that have a doc, and all those that should have one.

        `parsed` is needed for a file outside the index, such as a named one that git ignores.
        """
        if (language := language_of(PurePosixPath(path))) is None:
            return 0, 0
        kinds, repo_stats = self._workspace.kinds(language), self._workspace.repo_stats(language)
        if parsed and path not in self._indexed:
            docs = [s.documented for s in parsed.documentable if repo_stats.kind(path, s) in kinds]
            return sum(docs), len(docs)
        if language.name not in self._coverage:
            self._coverage[language.name] = Counter(
                (each.path, each.documented) for each in repo_stats.census if each.kind in kinds
            )
        counts = self._coverage[language.name]
        return counts[path, True], counts[path, True] + counts[path, False]
