"""The seeded rule by which the samples were drawn. Nothing in them is picked by hand."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, zip_longest
from pathlib import Path

from docshift.cache import digest
from docshift.comments.convention.observe import read_doc
from docshift.errors import SourceError
from docshift.syntax.source import decode_source, read_bytes
from docshift.syntax.symbols import Symbol
from docshift.workspace.discovery.generated import is_generated
from docshift.workspace.discovery.scan import is_test_path
from docshift.workspace.workspace import Workspace
from shift_harness.audit.samples import PinnedSymbol, Source, open_source, sources
from shift_harness.corpus.applications import Application
from shift_harness.corpus.mine import is_reference

SIZES = {"tuning": 160, "held-out": 100}
_CLASSES = 0.12  # of a half
_SEED = "audit 1"
# Tests and tools' output that the product does not recognize as such.
_LEFT_OUT = re.compile(
    r"(^|/)(tests?_\w+|testing|mocks?|cypress|fixtures|alembic|migrations|public)/|\.stories\."
)


def draw(sample: str, half: str, checkouts: Path | None) -> list[PinnedSymbol]:
    candidates = {
        package: [
            PinnedSymbol(sample, half, package, version, path, s.qualified_name, s.line, s.kind)
            for path, s in _candidates(open_source(source, checkouts), source)
        ]
        for (package, version), source in sources(sample, half).items()
    }
    return choose(candidates, SIZES[half])


def choose(candidates: Mapping[str, list[PinnedSymbol]], size: int) -> list[PinnedSymbol]:
    """Take a symbol from each package in turn. The classes are dealt out in the same way."""
    shuffled = [
        sorted({each.id: each for each in candidates[package]}.values(), key=_symbol_rank)
        for package in sorted(candidates, key=_rank)
    ]
    all_classes = [[each for each in symbols if each.kind == "class"] for symbols in shuffled]
    classes = _dealt(all_classes, round(size * _CLASSES))
    queues = [
        [each for each in symbols if each in classes] + [e for e in symbols if e.kind != "class"]
        for symbols in shuffled
    ]
    counts = Counter(each.package for each in _dealt(queues, size))
    chosen = [queue[: counts[queue[0].package]] for queue in queues if queue]
    # Shuffle each package's share with another seed, so that its classes do not all come first.
    return _dealt([sorted(share, key=lambda e: _rank(f"order {e.id}")) for share in chosen], size)


def _rank(name: str) -> str:
    return digest(f"{_SEED} {name}")


def _symbol_rank(symbol: PinnedSymbol) -> str:
    return _rank(symbol.id)


def _dealt(queues: list[list[PinnedSymbol]], count: int) -> list[PinnedSymbol]:
    return list(islice((each for turn in zip_longest(*queues) for each in turn if each), count))


def _candidates(workspace: Workspace, source: Source) -> Iterator[tuple[str, Symbol]]:
    for path in workspace.paths:
        if not (is_test_path(path) or _LEFT_OUT.search(path)):
            with suppress(SourceError):  # `docshift write` cannot document such a file either.
                yield from ((path, symbol) for symbol in _in_file(workspace, source, path))


def _in_file(workspace: Workspace, source: Source, path: str) -> Iterator[Symbol]:
    """List what `docshift write` would document, in a library once the real doc is taken away."""
    if is_generated(raw := read_bytes(workspace.root / path)):
        return
    parsed = decode_source(workspace.root / path, raw).parsed
    for symbol in parsed.documentable:
        if isinstance(source, Application):
            fits = not symbol.documented and parsed.language.family == source.family
        else:
            fits = is_reference(read_doc(symbol, parsed.language)[0])
        usual = fits and workspace.usually_documents(path, parsed.language, symbol, named=False)
        if usual and symbol.kind != "module":
            yield symbol
