"""What the user can ask for at a symbol: a row each in `ACTIONS`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from lsprotocol import types

from docshift.engine import Engine
from docshift.errors import SourceError
from docshift.lint.fixes.apply import apply_fixes
from docshift.lint.fixes.plan import chosen, find_fixes
from docshift.lsp.buffers import Buffer
from docshift.lsp.diagnostics import current_findings
from docshift.lsp.job import Job
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document
from docshift.writer.bodies.checks import apply_body, require_stub
from docshift.writer.drafts import Draft, RevisedDoc
from docshift.writer.edits import Edit, apply_valid, verify

Placed = list[tuple[Symbol, Draft]]


@dataclass(frozen=True)
class Action:
    command: str
    title: str
    product: str  # "doc" or "body", for messages
    absent: str  # what to say where it does not apply
    # The symbol to act on, given the innermost at the cursor.
    choose: Callable[[Parsed, Symbol], Symbol | None]
    draft: Callable[[Engine, Document, Symbol, Job], Draft]
    # Gives the verified edits that put drafts at their symbols, which may have moved since.
    edits: Callable[[Parsed, Placed], list[Edit]]
    previews: Callable[[Draft], bool] = lambda _: False


def symbol_for(action: Action, buffer: Buffer, position: types.Position) -> Symbol | None:
    try:
        symbol = buffer.symbol_at(position)
    except SourceError:
        return None
    return action.choose(buffer.parsed, symbol) if symbol else None


def _write_doc(engine: Engine, document: Document, symbol: Symbol, job: Job) -> Draft:
    engine.connect(job.downloading)
    return engine.docs(document, job.check, on_summary=job.show).draft(symbol)


def _rewrite_doc(engine: Engine, document: Document, symbol: Symbol, job: Job) -> Draft:
    engine.connect(job.downloading)
    return engine.docs(document, job.check, on_summary=job.show).rewrite(symbol)


def _write_body(engine: Engine, document: Document, symbol: Symbol, job: Job) -> Draft:
    engine.connect(job.downloading)
    return engine.bodies(document, job.check).draft(symbol)


def fixing(title: str = "") -> Callable[[Engine, Document, Symbol, Job], Draft]:
    """Make a doc's safe fixes, or else the one fix that the user chose by its title."""

    def draft(engine: Engine, document: Document, symbol: Symbol, job: Job) -> Draft:
        if not (failures := [finding.result for finding in current_findings(document, symbol)]):
            raise SourceError("nothing in it is stale")
        options = find_fixes(document, symbol, failures)
        fixes = [fix for fix in options if fix.title == title] if title else chosen(options)
        if not fixes:
            unsure = "no fix is certain; choose one of its quick fixes"
            raise SourceError("that fix no longer applies" if title else unsure)
        writer = engine.docs(document, job.check, job.downloading)
        fixed = apply_fixes(writer.reviser(symbol), fixes)
        if len(fixed.refused) == len(fixes):
            raise fixed.refused[fixes[0]]
        return fixed

    return draft


def _without_doc(parsed: Parsed, symbol: Symbol) -> Symbol | None:
    if not symbol.documented:
        return symbol
    inner = symbol.kind in ("nested", "callback")
    return _without_doc(parsed, symbol.parent) if inner and symbol.parent else None


def _with_doc(parsed: Parsed, symbol: Symbol) -> Symbol | None:
    if symbol.documented:
        return symbol
    inner = symbol.kind in ("nested", "callback")
    return _with_doc(parsed, symbol.parent) if inner and symbol.parent else None


def _doc_edits(parsed: Parsed, placed: Placed) -> list[Edit]:
    edits = [draft.edit_at(parsed, symbol) for symbol, draft in placed]
    if len(edits) == 1:
        verify(parsed, edits[0])
        return edits
    refused = apply_valid(parsed, edits)[1]
    return [edit for number, edit in enumerate(edits) if number not in refused]


def _documented_stub(parsed: Parsed, symbol: Symbol) -> Symbol | None:
    with suppress(SourceError):
        require_stub(parsed, symbol)
        return symbol
    return None


def _body_edits(parsed: Parsed, placed: Placed) -> list[Edit]:
    ((symbol, draft),) = placed
    edit = draft.edit_at(parsed, symbol)
    apply_body(parsed, edit)
    return [edit]


WRITE_DOC = Action(
    command="docshift.writeDoc",
    title="Write doc comment",
    product="doc",
    absent="there is no function or class without a doc here.",
    choose=_without_doc,
    draft=_write_doc,
    edits=_doc_edits,
)
WRITE_FILE = replace(
    WRITE_DOC,
    command="docshift.writeFile",
    title="Document this file",
    absent="nothing here lacks a doc, of the kinds that this repository documents.",
    previews=lambda _: True,
)
IMPLEMENT = Action(
    command="docshift.implementStub",
    title="Implement from doc comment",
    product="body",
    absent="there is no function here that has a doc and only a placeholder for a body.",
    choose=_documented_stub,
    draft=_write_body,
    edits=_body_edits,
    previews=lambda _: True,
)
FIX = Action(
    command="docshift.mendDoc",
    title="Update doc comment",
    product="update",
    absent="there is no doc here. Put the cursor in a documented function or class.",
    choose=_with_doc,
    draft=fixing(),
    edits=_doc_edits,
)
REWRITE = replace(
    FIX,
    command="docshift.rewriteDoc",
    title="Rewrite doc comment",
    product="new doc",
    draft=_rewrite_doc,
    previews=lambda draft: isinstance(draft, RevisedDoc),  # It replaces a person's words.
)
ACTIONS = (WRITE_DOC, IMPLEMENT, FIX, REWRITE)
