"""Where examples may come from, and in which order."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property

from docshift.models.download import no_progress
from docshift.retrieval.bank.corpus import CorpusBank, open_banks
from docshift.retrieval.bank.libraries import (
    STARTER_FAMILY,
    Library,
    libraries,
    starters,
    without_own_code,
)
from docshift.retrieval.search import CANDIDATES, Hit, Query, search
from docshift.workspace.discovery.ignore import ignored_now
from docshift.workspace.index.store import Index
from docshift.workspace.index.vectors import Vectors
from docshift.workspace.workspace import Workspace


class Sources:
    """A workspace's own index, and those of its org and of the bank, each opened on first need."""

    def __init__(self, workspace: Workspace, warn: Callable[[str], None]) -> None:
        self.workspace = workspace
        self._warn = warn
        self._libraries: dict[tuple[str, bool], list[Index]] = {}
        self._corpus: tuple[int, list[CorpusBank]] | None = None  # with the refresh that it is of

    def hits(
        self,
        query: Query,
        count: int,
        embed: Callable[[], bytes | None] = lambda: None,
        local: bool = True,
        inside: bool = True,
    ) -> list[Hit]:
        """Give at least `count` examples if there are that many, the best first.

        Those `inside` the repository come first, then the org's, then the bank's. `embed` gives
        the query's vector. Only a `local` model sees installed packages and the user's bank.
        """
        workspace, embed = self.workspace, cache(embed)

        def searched(index: Index, vectors: Vectors, origin: str) -> list[Hit]:
            vector = embed() if vectors.ready() else None
            cosines = vectors.nearest(vector, CANDIDATES) if vector else None
            return search(index, query, origin, cosines)

        own = searched(workspace.index, workspace.vectors, "repo") if inside else []

        def widening() -> Iterator[list[Hit]]:
            related = sum(hit.related for hit in own) >= count
            yield own if related else [hit for hit in own if hit.related]
            yield _merged(workspace.siblings(), query, "org")
            yield own
            for bank in self._corpus_banks() if local else ():
                hits = searched(bank.index, bank.vectors, "bank")
                yield without_own_code(hits, workspace.domain, workspace.paths)
            yield _merged(self._library_indexes(query.family, local), query, "bank")
            yield search(self._starters, replace(query, family=STARTER_FAMILY), "bank")

        found: dict[str, Hit] = {}
        for hits in widening():
            for hit in hits if local else _fit_to_send(hits):
                found.setdefault(hit.example.code, hit)
            if len(found) >= count:
                break
        return list(found.values())

    def _library_indexes(self, family: str, installed: bool) -> list[Index]:
        if (family, installed) not in self._libraries:
            found = libraries(self.workspace.domain, self.workspace.paths, family, installed)
            self._libraries[family, installed] = list(map(_indexed, found))
        return self._libraries[family, installed]

    def _corpus_banks(self) -> list[CorpusBank]:
        """Open them again after each refresh, since their audiences may have changed."""
        refreshes, opened = self.workspace.refreshes, self._corpus
        if opened is None or opened[0] != refreshes:
            opened = self._corpus = refreshes, open_banks(self.workspace.domain.org_key, self._warn)
        return opened[1]

    @cached_property
    def _starters(self) -> Index:
        return _indexed(starters())


def _indexed(library: Library) -> Index:
    index = Index(library.root, library.group)
    index.refresh(library.paths, no_progress)
    return index


def _fit_to_send(hits: list[Hit]) -> list[Hit]:
    """Leave out files that git has come to ignore since they were indexed."""
    private = [hit for hit in hits if hit.example.origin != "bank"]
    ignored = {
        index: ignored_now(index.root, (h.example.path for h in private if h.index is index))
        for index in {hit.index for hit in private}
    }
    return [hit for hit in hits if hit.example.path not in ignored.get(hit.index, ())]


def _merged(indexes: list[Index], query: Query, origin: str) -> list[Hit]:
    hits = [hit for index in indexes for hit in search(index, query, origin)]
    return sorted(hits, key=lambda hit: -hit.score)
