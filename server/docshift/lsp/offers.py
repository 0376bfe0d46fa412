"""The code actions at a position."""

from contextlib import suppress
from functools import partial

from lsprotocol import types

from docshift.errors import EXPECTED
from docshift.lsp import examples
from docshift.lsp.actions import ACTIONS, IMPLEMENT, MEND, REWRITE, WRITE_DOC, WRITE_FILE
from docshift.lsp.buffers import Buffer
from docshift.lsp.commands import subject
from docshift.lsp.diagnostics import current_findings, diagnostic
from docshift.lsp.job import in_thread
from docshift.lsp.session import Session
from docshift.models.interface import Check
from docshift.syntax.symbols import Symbol

_REWRITING, _FIXING = types.CodeActionKind.RefactorRewrite, types.CodeActionKind.QuickFix
_WHOLE_FILE = "source.docshift"
KINDS = [_REWRITING.value, _FIXING.value, _WHOLE_FILE]


async def offer(ls: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, position, context = params.text_document.uri, params.range.start, params.context
    if (buffer := ls.buffers.get(uri)) is None:
        return []
    subjects = await in_thread(lambda: {a: subject(a, buffer, position) for a in ACTIONS})
    # Editors ask for actions wherever the cursor stops, which is all that a server sees of it.
    if (bare := subjects[WRITE_DOC]) and ls.buffers.get(uri) is buffer and not ls.writing:
        work = partial(_rehearse, ls, uri, buffer, bare)
        ls.rehearsal.start((uri, buffer.version, bare.start), work)
    else:
        ls.rehearsal.stop()

    def action(title: str, command: str, kind: str = _REWRITING.value) -> types.CodeAction:
        # Clients check a document's version in `applyEdit` alone, so an action carries no edit.
        place = [{"uri": uri, "position": position}]
        return types.CodeAction(title, kind, command=types.Command(title, command, arguments=place))

    actions = [
        action(each.title, each.command) for each in (WRITE_DOC, IMPLEMENT) if subjects[each]
    ]
    symbol, indexed = subjects[MEND], ls.workspaces.get(ls.locate(uri)[1]).done()
    with suppress(*EXPECTED):
        if symbol and symbol.doc and indexed:
            document = await ls.document(uri, buffer)
            if stale := await in_thread(lambda: current_findings(document, symbol)):
                fix = action(MEND.title, MEND.command, _FIXING.value)
                fix.diagnostics, fix.is_preferred = [diagnostic(buffer, f) for f in stale], True
                actions.insert(0, fix)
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


async def _rehearse(ls: Session, uri: str, buffer: Buffer, symbol: Symbol, check: Check) -> None:
    document = await ls.document(uri, buffer)
    await in_thread(lambda: ls.writer.rehearse(document, symbol, check))
