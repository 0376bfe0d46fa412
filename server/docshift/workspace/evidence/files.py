"""The parsed files that evidence comes from."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath

from docshift.analysis.facts import Facts
from docshift.analysis.function_facts import facts_of
from docshift.errors import SourceError
from docshift.syntax.bindings import Bindings, key
from docshift.syntax.encoding import disk_path
from docshift.syntax.parse import Parsed
from docshift.syntax.source import decode_source, read_bytes
from docshift.syntax.symbols import Symbol
from docshift.workspace.discovery.ignore import ignored_now
from docshift.workspace.discovery.scan import is_test_path
from docshift.workspace.index import queries
from docshift.workspace.workspace import Workspace

_CACHED_FILES = 48
_MOST_CANDIDATES = 24  # files that are read to tell which of them a name means


@dataclass(eq=False)
class File:
    path: str  # as the index has it
    parsed: Parsed
    _facts: dict[int, Facts] = field(default_factory=dict, init=False, repr=False)

    def facts(self, symbol: Symbol) -> Facts:
        """Give a symbol's facts, once: a class is evidence for each of its methods."""
        if key(symbol) not in self._facts:
            self._facts[key(symbol)] = facts_of(self.parsed, symbol)
        return self._facts[key(symbol)]

    @cached_property
    def bindings(self) -> Bindings:
        return Bindings(self.parsed)

    @cached_property
    def folder(self) -> PurePosixPath:
        return PurePosixPath(self.path).parent


@dataclass(frozen=True)
class Place:
    """What a name stands for: a function, a class or other type, or else a module."""

    file: File
    name: str = ""  # empty for a module
    symbol: Symbol | None = field(default=None, compare=False)
    instance: bool = field(default=False, compare=False)  # a value of the type, not the type
    start: int = -1

    @staticmethod
    def of(file: File, symbol: Symbol) -> "Place":
        return Place(file, symbol.name, symbol, start=symbol.start)

    def has(self, mark: str) -> bool:
        return self.file.bindings.has(mark, self.symbol)


class Files:
    """A repository as one document sees it. Its own file is never read from disk."""

    def __init__(self, workspace: Workspace, own: File, local: bool) -> None:
        self.workspace, self.own, self._local = workspace, own, local
        self._opened: dict[str, File | None] = {own.path: own}

    def open(self, path: str) -> File | None:
        """Give an indexed file, unless it has since become unreadable, private or a link."""
        if path not in self._opened:
            self._opened[path] = None
            if self._local or not ignored_now(self.workspace.root, [path]):
                self._opened[path] = self._read(path)
        return self._opened[path]

    def inside(self, path: str) -> Path | None:
        """Give a file's place on disk, if it exists and no link leads to it."""
        whole = self.workspace.root.resolve() / disk_path(path)
        with suppress(OSError, RuntimeError):  # RuntimeError is for a loop of links.
            return whole if whole.resolve(strict=True) == whole else None
        return None

    def indexed(self, paths: list[str]) -> list[str]:
        """Keep those of some paths that the index has, in order."""
        known = queries.paths_among(self.workspace.index, paths) | {self.own.path}
        return [path for path in paths if path in known]

    def defining(
        self, name: str, owner: str | None, folder: str | None = None, abstract: bool | None = None
    ) -> list[File]:
        """List the files that may define a name, or none if they are too many to read."""
        family = self.own.parsed.language.family
        paths = queries.paths_defining(self.workspace.index, family, name, owner, folder, abstract)
        if not is_test_path(self.own.path):
            paths = [path for path in paths if not is_test_path(path)]
        if len(paths) > _MOST_CANDIDATES:
            return []
        if folder in (None, str(self.own.folder)):  # Unsaved text may define it.
            paths = list(dict.fromkeys([self.own.path, *paths]))
        return list(filter(None, map(self.open, paths)))

    def _read(self, path: str) -> File | None:
        if (overlaid := self.workspace.overlaid.get(path)) is not None:
            return _parse(path, overlaid)
        with suppress(OSError):
            if whole := self.inside(path):
                status = whole.stat()
                return _parse(path, (whole, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        return None


@lru_cache(maxsize=_CACHED_FILES)
def _parse(path: str, content: bytes | tuple[Path, int, int, int]) -> File | None:
    """Parse some bytes, or a file that is given with its size and times."""
    try:
        raw = content if isinstance(content, bytes) else read_bytes(content[0])
        file = File(path, decode_source(Path(path), raw).parsed)
        return file if file.bindings else None
    except SourceError:  # Indexing reports such a file.
        return None
