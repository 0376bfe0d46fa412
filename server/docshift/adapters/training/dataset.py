"""The documented code that an adapter learns from, and is judged on."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from docshift.adapters.card import Purpose
from docshift.adapters.selection import FEW_DOCS, indexes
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
from docshift.writer.docs.compose import EXAMPLES as SHOWN

_MOST = 4000  # examples of one index to start from: more than any budget reads
_MOST_QUERIES = 128


@dataclass(frozen=True)
class Sample:
    index: Index
    example: Example

    @cached_property
    def key(self) -> str:
        """The same for copies, so that none is trained on while another is held out."""
        return digest(self.example.code)

    def locate(self) -> tuple[Parsed, Query]:
        """Find the symbol in its file, which may have changed since it was indexed."""
        example = self.example
        parsed = _parsed(self.index.root / disk_path(example.path))
        return parsed, Query.of(example.path, parsed, _symbol(parsed, example.line, example.name))

    def related(self) -> list["Sample"]:
        """Give what the product would retrieve for it in its own repository, the best first."""
        hits = search(self.index, self.locate()[1], "repo")
        found = (Sample(self.index, hit.example) for hit in hits)
        return list({other.key: other for other in found if other.key != self.key}.values())


@dataclass
class Dataset:
    specimens: list[Sample]  # in an order that their code alone decides
    folder: str = "."
    closed: bool = False  # whether only these may be shown, and not all of the folder's
    barred: set[str] = field(default_factory=set)  # keys

    def __post_init__(self) -> None:
        self._keys = {specimen.key: specimen for specimen in self.specimens}
        self.specimens = [self._keys[key] for key in sorted(self._keys)]

    def admits(self, specimen: Sample) -> bool:
        inside = Path(specimen.example.path).is_relative_to(self.folder)
        listed = specimen.key in self._keys
        return specimen.key not in self.barred and (listed or (inside and not self.closed))


def material_for(workspace: Workspace, aim: Purpose) -> Dataset:
    """Give a domain's own docs or, if they are few, those and the examples retrieved for it."""
    own = own_material(indexes(workspace, aim), aim.folder)
    if len(own.specimens) >= FEW_DOCS:
        return own
    queries = list(_to_document(workspace.index, aim.folder))
    sources = Sources(workspace, logging.warning)
    ranked = [sources.hits(query, SHOWN, inside=False) for query in queries]
    # The first paper's method: the nearest four for each symbol. A handful of symbols need more.
    for count in (SHOWN, 2 * SHOWN, 4 * SHOWN, FEW_DOCS):
        found = {hit.example.code: hit for hits in ranked for hit in hits[:count]}.values()
        if len(found) >= FEW_DOCS:
            break
    return Dataset([*own.specimens, *(Sample(h.index, h.example) for h in found)], closed=True)


def own_material(indexes: list[Index], folder: str) -> Dataset:
    specimens = [
        Sample(index, example)
        for index in indexes
        for example in examples_within(index, folder, _MOST)
    ]
    return Dataset(specimens, folder)


def _to_document(index: Index, folder: str) -> Iterator[Query]:
    """Give a spread of the undocumented symbols, or of all if there are none."""
    found = symbol_places(index, folder)
    rows = [row for row in found if not row[0]] or found
    for _, path, line, name in rows[:: len(rows) // _MOST_QUERIES + 1]:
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
