"""A repository as the product would find it if one doc, or one body, had never been written."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from docshift.cache import cache_folder, digest
from docshift.comments.prose import flatten
from docshift.errors import SourceError
from docshift.syntax.parse import Parsed
from docshift.syntax.source import SourceFile, read_source
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document
from docshift.workspace.workspace import Workspace
from shift_harness.corpus.files import write_new_tree
from shift_harness.corpus.record import Record
from shift_harness.corpus.snippet import body_span
from shift_harness.corpus.trees import Files, file_of
from shift_harness.structure.swap import identifiers, permuted

_opened: dict[Path, Workspace] = {}  # the one that was used last


@dataclass(frozen=True)
class MaskedSample:
    document: Document
    symbol: Symbol
    real: Symbol  # as its authors left it


def open_tree(name: str, files: Files) -> Workspace:
    """Give a workspace on a copy of some files, whose index is private."""
    content = digest(" ".join(f"{path} {digest(data)}" for path, data in sorted(files.items())))
    root = cache_folder("trees") / content / name
    if root not in _opened:
        with FileLock(f"{root.parent}.lock"):
            if not root.exists():
                write_new_tree(root, files)
            workspace = Workspace(root)
            workspace.refresh()
        workspace.index.detach()
        _opened.clear()
        _opened[root] = workspace
    return _opened[root]


@contextmanager
def masking(
    workspace: Workspace, record: Record, task: str, rate: float = 0
) -> Iterator[MaskedSample]:
    """Hide a sample's doc or body from its file and from the index, until the block ends.

    `rate` is the percentage of the function's remaining identifiers to swap.
    """
    source = read_source(workspace.root / file_of(record))
    number = position_in(source.parsed, record)
    real = source.parsed.symbols[number]
    data = (
        without_docs(source.parsed, [real]) if task == "summarize" else emptied(source.parsed, real)
    )
    parsed = Parsed(data.decode(), source.parsed.language)
    if rate:
        spans = list(identifiers(parsed.symbols[number].node))
        data = permuted(data, spans, rate, random.Random(record.id), "occurrences")
        count, parsed = len(parsed.symbols), Parsed(data.decode(), parsed.language)
        if len(parsed.symbols) != count:
            raise SourceError("swapping identifiers changed how the file parses")
    with overlaid(workspace, source, parsed, number) as masked:
        yield masked


@contextmanager
def overlaid(
    workspace: Workspace, source: SourceFile, parsed: Parsed, number: int
) -> Iterator[MaskedSample]:
    """Index `parsed` in place of a file until the block ends. `number` is a symbol's in both."""
    path = workspace.relative(source.path)
    workspace.overlay(path, source.encode(parsed.text))
    try:
        document = Document(workspace, source.path, parsed, source.encoding)
        yield MaskedSample(document, parsed.symbols[number], source.parsed.symbols[number])
    finally:
        workspace.overlay(path, source.raw)


def without_docs(parsed: Parsed, symbols: list[Symbol]) -> bytes:
    data = parsed.data
    docs = [(symbol.doc, symbol) for symbol in symbols if symbol.doc]
    for doc, symbol in sorted(docs, key=lambda pair: -pair[0].start):
        only_statement = doc.end == symbol.end
        rest = b"pass" + data[doc.end :] if only_statement else data[doc.end :].lstrip()
        data = data[: doc.start] + rest
    return data


def emptied(parsed: Parsed, symbol: Symbol) -> bytes:
    if (span := body_span(symbol)) is None:
        raise SourceError("it has no body")
    start, end = span
    body = parsed.data[start:end]
    return parsed.data[:start] + body[len(body.rstrip()) :] + parsed.data[end:]


def position_in(parsed: Parsed, record: Record) -> int:
    code = flatten(record.code)
    found = [
        (symbol.line != record.line, symbol.end - symbol.start, number)
        for number, symbol in enumerate(parsed.symbols)
        if symbol.doc and symbol.kind != "class" and code in flatten(parsed.code(symbol))
    ]
    if not found:
        raise SourceError("it was not found in its file")
    return min(found)[2]
