"""What the index already knows of each file's docs, so that a check can skip most files."""

from collections import Counter
from pathlib import PurePosixPath

from docshift.lint.thresholds import is_enforced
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

    def must_read(self, path: str, missing: bool) -> bool:
        """Whether a file may have a finding, or is one without symbols that may be generated."""
        language = language_of(PurePosixPath(path))
        if path not in self._with_symbols or language is None:
            return True
        documented, wanted = self.coverage(path)
        if missing and documented < wanted:
            return True
        votes, settings = self._workspace.repo_stats(language).votes(), self._workspace.settings
        return any(
            any(value is True for value, _ in counts) and is_enforced(key, votes, settings)
            for key, counts in queries.votes_of_file(self._workspace.index, path).items()
        )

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
