"""The code actions at a position."""

from contextlib import suppress
from functools import partial

from lsprotocol import types

from docshift.errors import EXPECTED
from docshift.lint.fixes.plan import Safety, chosen, find_fixes
from docshift.lsp import anticipation, examples
from docshift.lsp.actions import ACTIONS, FIX, IMPLEMENT, REWRITE, WRITE_DOC, WRITE_FILE, symbol_for
from docshift.lsp.buffers import Buffer, PositionArgument
from docshift.lsp.diagnostics import current_findings, diagnostic
from docshift.lsp.job import in_thread
from docshift.lsp.session import Session
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document

_REWRITING, _FIXING = types.CodeActionKind.RefactorRewrite, types.CodeActionKind.QuickFix
_WHOLE_FILE = "source.docshift"
_MOST_GUESSES = 20  # The others are offered as these are settled.
KINDS = [_REWRITING.value, _FIXING.value, _WHOLE_FILE]


async def code_actions(ls: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, position, context = params.text_document.uri, params.range.start, params.context
    if (buffer := ls.buffers.get(uri)) is None:
        return []
    # A server cannot see the cursor, but editors ask for code actions wherever it stops.
    if not context.only:  # Certain kinds are also asked for on saving, for the whole file.
        anticipation.cursor_moved(ls, uri, position)
    symbols = await in_thread(lambda: {a: symbol_for(a, buffer, position) for a in ACTIONS})
    at = PositionArgument(uri, position)
    action = partial(_action, at)
    actions = [action(each.title, each.command) for each in (WRITE_DOC, IMPLEMENT) if symbols[each]]
    symbol, indexed = symbols[FIX], ls.workspaces.get(ls.locate(uri)[1]).done()
    with suppress(*EXPECTED):
        if symbol and symbol.doc and indexed:
            document = await ls.document(uri, buffer)
            actions[:0] = await in_thread(lambda: _quick_fixes(at, buffer, document, symbol))
            if symbol.doc.start <= buffer.around(position)[0] <= symbol.doc.end:
                own = document.is_docshifts(symbol)
                actions.append(
                    action("Try another wording" if own else REWRITE.title, REWRITE.command)
                )
                actions += [action(examples.TITLE, examples.COMMAND)] * own
    only = context.only or ()
    if only or context.trigger_kind == types.CodeActionTriggerKind.Invoked:
        actions.append(action(WRITE_FILE.title, WRITE_FILE.command, _WHOLE_FILE))
    return [a for a in actions if not only or f"{a.kind}.".startswith(tuple(k + "." for k in only))]


def _action(
    at: PositionArgument, title: str, command: str, kind: str = _REWRITING.value, **more: str
) -> types.CodeAction:
    # Clients check a document's version in `applyEdit` alone, so an action carries no edit.
    arguments = [{"uri": at.uri, "position": at.position, **more}]
    return types.CodeAction(title, kind, command=types.Command(title, command, arguments=arguments))


def _quick_fixes(
    at: PositionArgument, buffer: Buffer, document: Document, symbol: Symbol
) -> list[types.CodeAction]:
    """Offer the safe fixes as one action, which is preferred, and each guess as its own."""
    if not (stale := current_findings(document, symbol)):
        return []
    fixes = find_fixes(document, symbol, [finding.result for finding in stale])
    guesses = [
        f for safety in (Safety.LIKELY, Safety.POSSIBLE) for f in fixes if f.safety is safety
    ]
    quick_fix = partial(_action, at, command=FIX.command, kind=_FIXING.value)
    actions = [quick_fix(fix.title, fix=fix.title) for fix in guesses[:_MOST_GUESSES]]
    if chosen(fixes):
        actions.insert(0, quick_fix(FIX.title))
        actions[0].is_preferred = True
    marks = [diagnostic(buffer, finding) for finding in stale]
    for each in actions:
        each.diagnostics = marks
    return actions
