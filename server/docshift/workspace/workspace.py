"""One repository: its settings, its index, and the convention for a symbol."""

import threading
from collections import Counter
from pathlib import Path
from typing import Any

from docshift.comments.convention.infer import Votes, infer
from docshift.comments.formats.convention import Convention
from docshift.config import FUNCTION_SECTIONS, SECTIONS, load_settings
from docshift.syntax.language import Language
from docshift.syntax.languages import language_of
from docshift.syntax.symbols import Symbol
from docshift.workspace.conventions.linters import linter_rules
from docshift.workspace.conventions.repo_stats import RepoStats
from docshift.workspace.discovery.domain import detect_domain
from docshift.workspace.discovery.scan import scan
from docshift.workspace.index.eviction import evict_if_due
from docshift.workspace.index.ledger import Ledger
from docshift.workspace.index.store import Index, Progress, indexed_roots
from docshift.workspace.index.vectors import Vectors


def _silent(done: int, total: int) -> None:
    pass


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.domain = detect_domain(root)
        self.settings = load_settings(root)
        self.ledger = Ledger()
        self._group = f"org {self.domain.org_key}"
        self.index = Index(root, self._group)
        evict_if_due(grown=self.index.is_new)
        self.vectors = Vectors(self.index)
        self.paths: list[str] = []
        self.overlaid: dict[str, bytes] = {}  # what the index has in place of some files
        self.refreshes = 0
        self._refreshing = threading.Lock()
        self._repo_stats: dict[str, RepoStats] = {}
        self._rules: dict[tuple[Path, str], dict[str, Any]] = {}
        self._siblings: list[Index] | None = None

    def refresh(self, progress: Progress = _silent) -> list[str]:
        """Bring the index up to date. Give a message for each file that could not be read."""
        with self._refreshing:
            self.settings = load_settings(self.root)
            self.paths = list(scan(self.root, self.settings.exclude))
            problems = self.index.refresh(self.paths, progress)
            self._repo_stats, self._rules, self._siblings = {}, {}, None
            self.overlaid = {}
            self.refreshes += 1
            return problems

    def overlay(self, path: str, raw: bytes) -> None:
        """Index this content in place of a file's, until the next refresh."""
        self.index.overlay(path, raw, self.ledger)
        self.overlaid[path] = raw
        self._repo_stats = {}

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def repo_stats(self, language: Language) -> RepoStats:
        return self._repo_stats.setdefault(language.name, RepoStats(self.index, language))

    def kinds(self, language: Language) -> frozenset[str]:
        """Give the kinds of symbol that the repository documents."""
        chosen = self.settings.kinds
        return self.repo_stats(language).documented_kinds if chosen is None else frozenset(chosen)

    def usually_documents(self, path: str, language: Language, symbol: Symbol, named: bool) -> bool:
        """Whether a symbol should get a doc. Tests do if the user `named` their file."""
        kinds = self.kinds(language)
        seen_as = "" if named and "test" not in kinds and symbol.kind != "module" else path
        return self.repo_stats(language).kind(seen_as, symbol) in kinds

    def convention(
        self, path: Path, language: Language, symbol: Symbol | None = None, own: Votes | None = None
    ) -> Convention:
        """Infer the convention at a file or folder. `own` holds the votes of the file itself."""
        repo_stats = self.repo_stats(language)
        levels = [own or {}, repo_stats.votes(self.domain.folder(path)), repo_stats.votes()]
        return infer(language, levels, symbol, self._fixed(path, language))

    def _fixed(self, path: Path, language: Language) -> dict[str, Any]:
        """Give what linters and Docshift's own settings decide."""
        key = (path if path.is_dir() else path.parent, language.name)
        if key not in self._rules:
            self._rules[key] = linter_rules(self.root, key[0], language)
        fixed, settings = dict(self._rules[key]), self.settings
        if style := next((s for s in settings.convention if s in language.styles), None):
            # Setting a style turns on its sections, even if the existing docs have none.
            fixed |= {"style": style, **dict.fromkeys(FUNCTION_SECTIONS, True)}
        if settings.sections is not None:
            fixed |= {name: name in settings.sections for name in SECTIONS}
        if settings.types is not None:
            fixed |= {"param_types": settings.types, "return_types": settings.types}
        if settings.width is not None:
            fixed["width"] = settings.width
        return fixed

    def siblings(self) -> list[Index]:
        """Open the indexes of the org's other repositories.

        Other checkouts of this repository are left out: they would supply a function's own doc.
        """
        if self._siblings is None:
            key = self.domain.org_key
            domains = map(detect_domain, indexed_roots(self._group) if key else ())
            others = (d for d in domains if d.org_key == key and d.repo != self.domain.repo)
            self._siblings = [Index(domain.root, self._group) for domain in others]
        return self._siblings

    def main_language(self, path: Path) -> Language | None:
        """Give a file's language, or the commonest under a folder."""
        prefix = "" if path == self.root else self.relative(path) + "/"
        paths = [path] if path.is_file() else [Path(p) for p in self.paths if p.startswith(prefix)]
        languages = Counter(filter(None, map(language_of, paths)))
        return max(languages, key=languages.__getitem__, default=None)
