"""One repository: its settings, its index, and the examples and convention for a symbol."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from docshift.comments.convention import Convention
from docshift.comments.infer import Votes, infer
from docshift.config import FUNCTION_SECTIONS, SECTIONS, load_settings
from docshift.syntax.language import Language
from docshift.syntax.languages import language_of
from docshift.syntax.symbols import Symbol
from docshift.workspace.bank import Shelf, outside, shelves, starters
from docshift.workspace.corpus_bank import CorpusBank, open_banks
from docshift.workspace.domain import detect_domain
from docshift.workspace.eviction import evict_if_due
from docshift.workspace.habits import Habits
from docshift.workspace.ignore import ignored_now
from docshift.workspace.index import Index, Progress, indexed_roots
from docshift.workspace.ledger import Ledger
from docshift.workspace.linters import linter_rules
from docshift.workspace.retrieve import CANDIDATES, Hit, Query, search
from docshift.workspace.scan import scan
from docshift.workspace.vectors import Vectors


def _silent(done: int, total: int) -> None:
    pass


def _log_warning(message: str) -> None:
    logging.getLogger(__name__).warning("%s", message)


class Workspace:
    def __init__(self, root: Path, warn: Callable[[str], None] = _log_warning) -> None:
        self.root = root
        self._warn_once = cache(warn)
        self.domain = detect_domain(root)
        self.settings = load_settings(root)
        self.ledger = Ledger()
        self._group = f"org {self.domain.org_key}"
        self.index = Index(root, self._group)
        evict_if_due(grown=self.index.is_new)
        self.vectors = Vectors(self.index)
        self.paths: list[str] = []
        self._refreshing = threading.Lock()
        self._habits: dict[str, Habits] = {}
        self._rules: dict[tuple[Path, str], dict[str, Any]] = {}
        self._banks: dict[tuple[str, bool], list[Index]] = {}
        self._corpus: list[CorpusBank] | None = None
        self._siblings: list[Index] | None = None

    def refresh(self, progress: Progress = _silent) -> list[str]:
        """Catch up with the disk. Give a message for each file that could not be read."""
        with self._refreshing:
            self.settings = load_settings(self.root)
            self.paths = list(scan(self.root, self.settings.exclude))
            problems = self.index.refresh(self.paths, progress)
            self._habits, self._rules, self._siblings, self._corpus = {}, {}, None, None
            return problems

    def overlay(self, path: str, raw: bytes) -> None:
        """Take a file to have this content, in the index and in all that follows from it."""
        self.index.overlay(path, raw, self.ledger)
        self._habits = {}

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def habits(self, language: Language) -> Habits:
        return self._habits.setdefault(language.name, Habits(self.index, language))

    def kinds(self, language: Language) -> frozenset[str]:
        """Give the kinds of symbol that the repository documents."""
        chosen = self.settings.kinds
        return self.habits(language).documented_kinds if chosen is None else frozenset(chosen)

    def usually_documents(self, path: str, language: Language, symbol: Symbol, named: bool) -> bool:
        """To name a file of tests is to ask for their docs."""
        kinds = self.kinds(language)
        seen_as = "" if named and "test" not in kinds and symbol.kind != "module" else path
        return self.habits(language).kind(seen_as, symbol) in kinds

    def convention(
        self, path: Path, language: Language, symbol: Symbol | None = None, own: Votes | None = None
    ) -> Convention:
        """Infer the convention at a file or folder. `own` holds the votes of the file itself."""
        habits = self.habits(language)
        levels = [own or {}, habits.votes(self.domain.folder(path)), habits.votes()]
        return infer(language, levels, symbol, self._fixed(path, language))

    def _fixed(self, path: Path, language: Language) -> dict[str, Any]:
        """Give what linters and Docshift's own settings decide."""
        key = (path if path.is_dir() else path.parent, language.name)
        if key not in self._rules:
            self._rules[key] = linter_rules(self.root, key[0], language)
        fixed, settings = dict(self._rules[key]), self.settings
        if style := next((s for s in settings.convention if s in language.styles), None):
            # To name a style is to ask for its sections, whatever the docs so far have.
            fixed |= {"style": style, **dict.fromkeys(FUNCTION_SECTIONS, True)}
        if settings.sections is not None:
            fixed |= {name: name in settings.sections for name in SECTIONS}
        if settings.types is not None:
            fixed |= {"param_types": settings.types, "return_types": settings.types}
        if settings.width is not None:
            fixed["width"] = settings.width
        return fixed

    def hits(
        self,
        query: Query,
        count: int,
        embed: Callable[[], bytes | None] = lambda: None,
        local: bool = True,
        inside: bool = True,
    ) -> list[Hit]:
        """Give at least `count` examples if there are that many, the best first.

        Those `inside` the repository come first, then the org's, then the banks'. `embed` gives
        the query's vector. Only a `local` model sees installed packages and the user's bank.
        """
        embed = cache(embed)

        def searched(index: Index, vectors: Vectors, origin: str) -> list[Hit]:
            vector = embed() if vectors.ready() else None
            cosines = vectors.nearest(vector, CANDIDATES) if vector else None
            return search(index, query, origin, cosines)

        own = searched(self.index, self.vectors, "repo") if inside else []

        def widening() -> Iterator[list[Hit]]:
            related = sum(hit.related for hit in own) >= count
            yield own if related else [hit for hit in own if hit.related]
            yield _merged(self.siblings(), query, "org")
            yield own
            for bank in self._corpus_banks() if local else ():
                hits = searched(bank.index, bank.vectors, "bank")
                yield outside(hits, self.domain, self.paths)
            yield _merged(self._bank(query.family, local), query, "bank")
            yield search(self._starters, replace(query, family="javascript"), "bank")

        found: dict[str, Hit] = {}
        for hits in widening():
            for hit in hits if local else _fit_to_send(hits):
                found.setdefault(hit.example.code, hit)
            if len(found) >= count:
                break
        return list(found.values())

    def siblings(self) -> list[Index]:
        """Open the org's other repositories. Another checkout of this one holds the answers."""
        if self._siblings is None:
            key = self.domain.org_key
            domains = map(detect_domain, indexed_roots(self._group) if key else ())
            others = (d for d in domains if d.org_key == key and d.repo != self.domain.repo)
            self._siblings = [Index(domain.root, self._group) for domain in others]
        return self._siblings

    def _bank(self, family: str, installed: bool) -> list[Index]:
        if (family, installed) not in self._banks:
            found = shelves(self.domain, self.paths, family, installed)
            self._banks[family, installed] = [self._shelved(shelf) for shelf in found]
        return self._banks[family, installed]

    def _corpus_banks(self) -> list[CorpusBank]:
        if (banks := self._corpus) is None:
            banks = self._corpus = open_banks(self.domain.org_key, self._warn_once)
        return banks

    @cached_property
    def _starters(self) -> Index:
        return self._shelved(starters())

    def _shelved(self, shelf: Shelf) -> Index:
        index = Index(shelf.root, shelf.group)
        index.refresh(shelf.paths, _silent)
        return index

    def main_language(self, path: Path) -> Language | None:
        """Give a file's language, or the commonest under a folder."""
        prefix = "" if path == self.root else self.relative(path) + "/"
        paths = [path] if path.is_file() else [Path(p) for p in self.paths if p.startswith(prefix)]
        languages = Counter(filter(None, map(language_of, paths)))
        return max(languages, key=languages.__getitem__, default=None)


def _fit_to_send(hits: list[Hit]) -> list[Hit]:
    """An index may be older than a rule that ignores one of its files."""
    private = [hit for hit in hits if hit.example.origin != "bank"]
    ignored = {
        index: ignored_now(index.root, (h.example.path for h in private if h.index is index))
        for index in {hit.index for hit in private}
    }
    return [hit for hit in hits if hit.example.path not in ignored.get(hit.index, ())]


def _merged(indexes: list[Index], query: Query, origin: str) -> list[Hit]:
    hits = [hit for index in indexes for hit in search(index, query, origin)]
    return sorted(hits, key=lambda hit: -hit.score)
