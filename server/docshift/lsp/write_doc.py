"""The "Write doc comment" action and the command behind it."""

import sqlite3
from dataclasses import dataclass
from functools import partial

from lsprotocol import types

from docshift.errors import Cancelled, DocshiftError, SourceError, describe
from docshift.lsp.buffers import Buffer
from docshift.lsp.job import Job, in_thread
from docshift.lsp.session import Session
from docshift.syntax.symbols import Symbol
from docshift.writer.edits import Edit, apply, place
from docshift.writer.pipeline import Document, Draft

COMMAND = "docshift.writeDoc"
KIND = types.CodeActionKind.RefactorRewrite
_TITLE = "Write doc comment"


@dataclass
class Place:
    uri: str
    position: types.Position


async def offer(ls: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, position, only = params.text_document.uri, params.range.start, params.context.only
    buffer = ls.buffers.get(uri)
    if buffer is None or (only and types.CodeActionKind.Refactor not in only and KIND not in only):
        return []
    symbol = await in_thread(lambda: _undocumented(buffer, position))
    if symbol is None:
        return []
    # Clients check a document's version in `applyEdit` alone, so the action carries no edit.
    command = types.Command(
        title=_TITLE, command=COMMAND, arguments=[{"uri": uri, "position": position}]
    )
    return [types.CodeAction(title=_TITLE, kind=KIND, command=command)]


def _undocumented(buffer: Buffer, position: types.Position) -> Symbol | None:
    """Find the symbol at a position or, if that has a doc, the nearest around it that has none."""
    try:
        symbol = buffer.symbol_at(position)
    except SourceError:
        return None
    while symbol and symbol.documented:
        inner = symbol.kind in ("nested", "callback")
        symbol = symbol.parent if inner else None
    return symbol


async def write_doc(ls: Session, at: Place) -> None:
    buffer = ls.buffers.get(at.uri)
    symbol = await in_thread(lambda: _undocumented(buffer, at.position)) if buffer else None
    if buffer is None or symbol is None:
        ls.tell("there is no function or class without a doc here.")
        return
    if (claim := (at.uri, symbol.qualified_name)) in ls.writing:
        return
    ls.writing.add(claim)
    try:
        await _write(ls, at.uri, buffer, symbol)
    except Cancelled:
        pass
    except (DocshiftError, OSError, sqlite3.Error) as error:
        ls.tell(f"no doc for {symbol.name}: {describe(error)}", types.MessageType.Warning)
    finally:
        ls.writing.discard(claim)


async def _write(ls: Session, uri: str, buffer: Buffer, symbol: Symbol) -> None:
    async with Job(ls, f"Documenting {symbol.name}") as job:
        path, root = ls.locate(uri)
        workspace = await job.wait(ls.workspaces.get(root))
        await in_thread(lambda: ls.writer.prepare(job.downloading))
        encoding = _declared_encoding(buffer)
        document = Document(workspace, path, buffer.parsed, encoding)
        draft = await in_thread(lambda: ls.writer.draft(document, symbol, job.check))
        job.check()

    await in_thread(lambda: workspace.ledger.record([(symbol.qualified_name, draft.edit.doc)]))
    while (current := ls.buffers.get(uri)) is not None:
        edit = await in_thread(partial(_verified, draft, buffer, current))
        if ls.buffers.get(uri) is current:
            await _send(ls, uri, current, edit)
            break
    ls.workspaces.build_vectors(workspace)


def _declared_encoding(buffer: Buffer) -> str:
    try:
        return buffer.language.encoding(buffer.parsed.data)
    except SyntaxError as error:
        raise SourceError(error.msg) from error


def _verified(draft: Draft, before: Buffer, now: Buffer) -> Edit:
    """Give the edit for the text as it is now, if typing elsewhere is all that has happened."""
    edit, old = draft.edit, draft.edit.symbol
    if now is not before:
        written = before.parsed.data[old.start : old.end]
        same = [
            symbol
            for symbol in now.parsed.symbols
            if symbol.qualified_name == old.qualified_name and not symbol.documented
            if now.parsed.data[symbol.start : symbol.end] == written
            if symbol.placement.indent == old.placement.indent
        ]
        if len(same) != 1:
            raise SourceError("it changed while its doc was being written")
        edit = place(now.parsed, same[0], draft.text, draft.gap)
    apply(now.parsed, [edit])
    return edit


async def _send(ls: Session, uri: str, buffer: Buffer, edit: Edit) -> None:
    change = types.TextEdit(buffer.range(edit.start, edit.end), edit.text)
    client = ls.client_capabilities.workspace
    if client and client.workspace_edit and client.workspace_edit.document_changes is False:
        whole = types.WorkspaceEdit(changes={uri: [change]})
    else:
        document = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=buffer.version)
        whole = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, [change])])
    result = await ls.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(whole, _TITLE))
    if not result.applied:
        raise SourceError("the editor refused the edit, as it does when the text has changed")
