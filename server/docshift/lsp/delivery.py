"""Send an edit to the editor, for exactly the text that it was made for."""

from functools import partial

from lsprotocol import types

from docshift.errors import Cancelled, SourceError
from docshift.lsp.actions import Action
from docshift.lsp.buffers import Buffer
from docshift.lsp.job import in_thread
from docshift.lsp.session import Session, as_message
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol
from docshift.writer.edits import Edit
from docshift.writer.pipeline import Draft


async def deliver(ls: Session, uri: str, action: Action, draft: Draft, before: Buffer) -> None:
    """Apply a draft to the text as it is now, if typing elsewhere is all that has happened."""
    if action.previews and not _can_preview(ls):
        await _confirm(ls, draft)
    while (now := ls.buffers.get(uri)) is not None:
        edit = await in_thread(partial(_settle, action, draft, before.parsed, now))
        if ls.buffers.get(uri) is now:
            await _send(ls, uri, action, now, edit)
            return


def _settle(action: Action, draft: Draft, before: Parsed, now: Buffer) -> Edit:
    old = draft.edit.symbol
    if now.parsed is before:
        return action.settle(before, old, draft)
    named = (s for s in now.parsed.symbols if s.qualified_name == old.qualified_name)
    same = [symbol for symbol in named if _state(now.parsed, symbol) == _state(before, old)]
    if len(same) != 1:
        raise SourceError(f"it changed while its {action.product} was being written")
    return action.settle(now.parsed, same[0], draft)


def _state(parsed: Parsed, symbol: Symbol) -> tuple[bytes, str | None, str]:
    doc = symbol.doc.text if symbol.doc else None
    return parsed.data[symbol.start : symbol.end], doc, symbol.placement.indent


def _edit_support(ls: Session) -> types.WorkspaceEditClientCapabilities:
    workspace = ls.client_capabilities.workspace
    return (workspace and workspace.workspace_edit) or types.WorkspaceEditClientCapabilities()


def _can_preview(ls: Session) -> bool:
    return _edit_support(ls).change_annotation_support is not None


async def _confirm(ls: Session, draft: Draft) -> None:
    """Show the text in a question, in an editor that has no preview for edits."""
    shown = draft.edit.lead + draft.text
    message = as_message(f"use this body for {draft.edit.symbol.name}?\n{shown}")
    choices = [types.MessageActionItem("Apply"), types.MessageActionItem("Discard")]
    question = types.ShowMessageRequestParams(types.MessageType.Info, message, choices)
    if await ls.window_show_message_request_async(question) != choices[0]:
        raise Cancelled


async def _send(ls: Session, uri: str, action: Action, buffer: Buffer, edit: Edit) -> None:
    where, previewed = buffer.range(edit.start, edit.end), action.previews and _can_preview(ls)
    plain = types.TextEdit(where, edit.text)
    document = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=buffer.version)
    if previewed:
        annotated = types.AnnotatedTextEdit(
            annotation_id="preview", range=where, new_text=edit.text
        )
        whole = types.WorkspaceEdit(
            document_changes=[types.TextDocumentEdit(document, [annotated])],
            change_annotations={"preview": types.ChangeAnnotation(action.title, True)},
        )
    elif _edit_support(ls).document_changes is False:
        whole = types.WorkspaceEdit(changes={uri: [plain]})
    else:
        whole = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, [plain])])
    result = await ls.workspace_apply_edit_async(
        types.ApplyWorkspaceEditParams(whole, action.title)
    )
    if not result.applied and not previewed:  # To discard a preview is no failure.
        raise SourceError("the editor refused the edit, as it does when the text has changed")
