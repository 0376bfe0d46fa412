"""The documented code that an adapter learns from, and is evaluated on."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from docshift.adapters.card import Purpose
from docshift.adapters.selection import MIN_DOCS, indexes
from docshift.cache import digest
from docshift.errors import SourceError
from docshift.retrieval.search import Query, search
from docshift.retrieval.sources import Sources
from docshift.syntax.encoding import disk_path
from docshift.syntax.parse import Parsed
from docshift.syntax.source import read_source
from docshift.syntax.symbols import Symbol
from docshift.workspace.index.example import Example
from docshift.workspace.index.queries import examples_within, symbol_places
from docshift.workspace.index.store import Index
from docshift.workspace.workspace import Workspace

_NEAREST = 4
_MAX_EXAMPLES = 4000  # from each index, which is more than any time budget can train on
_MAX_QUERIES = 128


@dataclass(frozen=True)
class Sample:
    index: Index
    example: Example

    @cached_property
    def key(self) -> str:
        """A digest of the code, so that a copy of a held-out function is never trained on."""
        return digest(self.example.code)

    def locate(self) -> tuple[Parsed, Query]:
        """Find the symbol in its file, which may have changed since it was indexed."""
        example = self.example
        parsed = _parsed(self.index.root / disk_path(example.path))
        return parsed, Query.of(example.path, parsed, _symbol(parsed, example.line, example.name))

    def related(self) -> list["Sample"]:
        """Retrieve this sample's examples from its own repository, the best first."""
        hits = search(self.index, self.locate()[1], "repo")
        found = (Sample(self.index, hit.example) for hit in hits)
        return list({other.key: other for other in found if other.key != self.key}.values())


@dataclass
class Dataset:
    samples: list[Sample]  # sorted by key, so the order depends only on their code
    folder: str = "."
    listed_only: bool = False  # If false, any function in the folder may be trained on too.
    excluded: set[str] = field(default_factory=set)  # the keys of held-out samples

    def __post_init__(self) -> None:
        self._keys = {sample.key: sample for sample in self.samples}
        self.samples = [self._keys[key] for key in sorted(self._keys)]

    def admits(self, sample: Sample) -> bool:
        inside = Path(sample.example.path).is_relative_to(self.folder)
        listed = sample.key in self._keys
        return sample.key not in self.excluded and (listed or (inside and not self.listed_only))


def dataset_for(workspace: Workspace, purpose: Purpose) -> Dataset:
    """Give a domain's own docs or, if they are few, those and the examples retrieved for it."""
    own = own_dataset(indexes(workspace, purpose), purpose.folder)
    if len(own.samples) >= MIN_DOCS:
        return own
    queries = list(_to_document(workspace.index, purpose.folder))
    sources = Sources(workspace, logging.warning)
    ranked = [sources.hits(query, _NEAREST, inside=False) for query in queries]
    # As Arakelyan et al. do, take the four nearest to each symbol. If that is too few, take more.
    for count in (_NEAREST, 2 * _NEAREST, 4 * _NEAREST, MIN_DOCS):
        found = {hit.example.code: hit for hits in ranked for hit in hits[:count]}.values()
        if len(found) >= MIN_DOCS:
            break
    return Dataset([*own.samples, *(Sample(h.index, h.example) for h in found)], listed_only=True)


def own_dataset(indexes: list[Index], folder: str) -> Dataset:
    samples = [
        Sample(index, example)
        for index in indexes
        for example in examples_within(index, folder, _MAX_EXAMPLES)
    ]
    return Dataset(samples, folder)


def _to_document(index: Index, folder: str) -> Iterator[Query]:
    """Give evenly spaced undocumented symbols as queries, or any symbols if all have docs."""
    found = symbol_places(index, folder)
    rows = [row for row in found if not row[0]] or found
    for _, path, line, name in rows[:: len(rows) // _MAX_QUERIES + 1]:
        with suppress(SourceError):
            parsed = _parsed(index.root / disk_path(path))
            yield Query.of(path, parsed, _symbol(parsed, line, name))


def _parsed(path: Path) -> Parsed:
    try:
        return _parsed_at(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise SourceError("the file is gone") from error


@lru_cache(maxsize=16)
def _parsed_at(path: Path, stamp: int) -> Parsed:
    return read_source(path).parsed


def _symbol(parsed: Parsed, line: int, name: str) -> Symbol:
    named = [symbol for symbol in parsed.documentable if symbol.name == name]
    if not named:
        raise SourceError("the symbol is gone")
    return min(named, key=lambda symbol: abs(symbol.line - line))
