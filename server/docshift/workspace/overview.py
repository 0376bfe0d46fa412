"""What the index already knows of each file's docs, so that a check need read few files again."""

import json
from collections import Counter
from pathlib import PurePosixPath

from docshift.syntax.languages import language_of
from docshift.workspace.standards import is_enforced
from docshift.workspace.workspace import Workspace


class Overview:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._votes = dict(workspace.index.database.rows("SELECT path, votes FROM files"))
        self._coverage: dict[str, Counter[tuple[str, bool]]] = {}

    def may_be_stale(self, path: str) -> bool:
        language = language_of(PurePosixPath(path))
        if path not in self._votes or language is None:
            return True
        votes, settings = self._workspace.habits(language).votes(), self._workspace.settings
        return any(
            any(value is True for value, _ in tally) and is_enforced(ballot, votes, settings)
            for ballot, tally in json.loads(self._votes[path]).items()
        )

    def coverage(self, path: str) -> tuple[int, int]:
        """Count a file's symbols that have a doc, and all of the kinds that should."""
        if (language := language_of(PurePosixPath(path))) is None:
            return 0, 0
        if language.name not in self._coverage:
            kinds, census = self._workspace.kinds(language), self._workspace.habits(language).census
            self._coverage[language.name] = Counter(
                (each.path, each.documented) for each in census if each.kind in kinds
            )
        counts = self._coverage[language.name]
        return counts[path, True], counts[path, True] + counts[path, False]
