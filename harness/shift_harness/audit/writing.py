"""Have the product write a doc for each pinned symbol."""

import textwrap
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

from docshift.cache import cache_root
from docshift.comments.convention.observe import read_doc
from docshift.engine import Engine
from docshift.errors import SourceError
from docshift.syntax.parse import Parsed
from docshift.syntax.source import read_source
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document
from docshift.workspace.workspace import Workspace
from shift_harness.audit.docs import AuditedDoc
from shift_harness.audit.samples import PinnedSymbol, open_source, source_of
from shift_harness.audit.sentences import sentences_of
from shift_harness.domains.convention import differences, with_draft
from shift_harness.domains.masking import MaskedSample, overlaid, without_docs
from shift_harness.groups import group_by
from shift_harness.inputs import DataError
from shift_harness.runs.answers import CachedModel

_SHOWN = 6000  # characters of code that a labeller is shown


def write_docs(
    symbols: Sequence[PinnedSymbol], model: CachedModel, checkouts: Path | None
) -> Iterator[AuditedDoc]:
    """Work package by package, so that each index is opened once. No file is changed."""
    engine = Engine(model.choice, model)
    for same_package in group_by(symbols, lambda symbol: symbol.package).values():
        workspace = open_source(source_of(same_package[0]), checkouts)
        for symbol in same_package:
            reused = model.reused
            with _undocumented(workspace, symbol) as masked:
                doc = _write(engine, masked, symbol)
            yield replace(doc, cached=model.reused > reused)


def _undocumented(
    workspace: Workspace, pinned: PinnedSymbol
) -> AbstractContextManager[MaskedSample]:
    source = read_source(workspace.root / pinned.path)
    parsed = source.parsed
    on_line = [n for n, symbol in enumerate(parsed.symbols) if symbol.line == pinned.line]
    if not on_line:
        raise DataError(f"{pinned.id}: the parser no longer finds `{pinned.name}` there")
    number = min(on_line, key=lambda n: parsed.symbols[n].qualified_name != pinned.name)
    if (real := parsed.symbols[number]).doc is None:
        document = Document(workspace, source.path, parsed, source.encoding)
        return nullcontext(MaskedSample(document, real, real))
    while (symbol := parsed.symbols[number]).doc:  # Taking one doc away may uncover another.
        parsed = Parsed(without_docs(parsed, [symbol]).decode(), parsed.language)
    return overlaid(workspace, source, parsed, number)


def _write(engine: Engine, masked: MaskedSample, pinned: PinnedSymbol) -> AuditedDoc:
    document, symbol, is_library = masked.document, masked.symbol, pinned.sample == "libraries"
    file = document.path.relative_to(cache_root()).as_posix()
    doc = AuditedDoc(pinned, document.parsed.language.name, _code(document.parsed, symbol), file)
    started = time.perf_counter()
    try:
        draft = engine.docs(document).draft(symbol)
        written = with_draft(masked, draft)  # `docshift write` also declines an edit that fails.
    except SourceError as error:
        doc = replace(doc, seconds=time.perf_counter() - started, declined=str(error))
    else:
        doc = replace(
            doc,
            seconds=time.perf_counter() - started,
            text=draft.text,
            sentences=list(sentences_of(pinned.id, draft.doc)),
            differs=differences(masked, written) if is_library else [],
        )
    if not is_library:
        return doc
    nearest = next((each.doc.summary for each in engine.docs(document).examples(symbol)), "")
    real = read_doc(masked.real, document.parsed.language)[0].summary
    return replace(doc, real_summary=real, nearest_summary=nearest)


def _code(parsed: Parsed, symbol: Symbol) -> str:
    """Give a symbol's source. Of a long class, give the constructor and the methods' heads."""
    source = parsed.data[symbol.start : symbol.end].decode()
    code = textwrap.dedent(parsed.lines.indent(symbol.start) + source.replace("\r\n", "\n"))
    if len(code) <= _SHOWN:
        return code
    return f"{parsed.code(symbol, _SHOWN)}\n[Shortened. The file has the rest.]"
