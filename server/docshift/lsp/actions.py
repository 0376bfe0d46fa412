"""What the user can ask for at a symbol: a row each in `ACTIONS`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from docshift.errors import SourceError
from docshift.models.interface import Check
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol
from docshift.writer.document import Document
from docshift.writer.edits import Edit, place, verify
from docshift.writer.implement import apply_body, place_body, require_stub
from docshift.writer.pipeline import Draft, Writer


@dataclass(frozen=True)
class Action:
    command: str
    title: str
    product: str  # "doc" or "body", for messages
    absent: str  # what to say where it does not apply
    # The symbol to act on, given the innermost at the cursor.
    choose: Callable[[Parsed, Symbol], Symbol | None]
    draft: Callable[[Writer, Document, Symbol, Check], Draft]
    # The verified edit that puts a draft at a symbol, which may have moved since.
    settle: Callable[[Parsed, Symbol, Draft], Edit]
    previews: bool = False


def _without_doc(parsed: Parsed, symbol: Symbol) -> Symbol | None:
    if not symbol.documented:
        return symbol
    inner = symbol.kind in ("nested", "callback")
    return _without_doc(parsed, symbol.parent) if inner and symbol.parent else None


def _settle_doc(parsed: Parsed, symbol: Symbol, draft: Draft) -> Edit:
    edit = place(parsed, symbol, draft.text, draft.gap)
    verify(parsed, edit)
    return edit


def _documented_stub(parsed: Parsed, symbol: Symbol) -> Symbol | None:
    with suppress(SourceError):
        require_stub(parsed, symbol)
        return symbol
    return None


def _settle_body(parsed: Parsed, symbol: Symbol, draft: Draft) -> Edit:
    edit = place_body(parsed, symbol, draft.text)
    apply_body(parsed, edit)
    return edit


WRITE_DOC = Action(
    command="docshift.writeDoc",
    title="Write doc comment",
    product="doc",
    absent="there is no function or class without a doc here.",
    choose=_without_doc,
    draft=Writer.draft,
    settle=_settle_doc,
)
ACTIONS = (
    WRITE_DOC,
    Action(
        command="docshift.implementStub",
        title="Implement from doc comment",
        product="body",
        absent="there is no function here that has a doc and only a placeholder for a body.",
        choose=_documented_stub,
        draft=Writer.implement,
        settle=_settle_body,
        previews=True,
    ),
)
