"""Send an edit to the editor, for exactly the text that it was made for."""

from functools import partial

from lsprotocol import types

from docshift.errors import Cancelled, SourceError
from docshift.lsp.actions import Action
from docshift.lsp.buffers import Buffer
from docshift.lsp.job import in_thread
from docshift.lsp.protocol import as_message
from docshift.lsp.session import Session
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol
from docshift.writer.drafts import Draft
from docshift.writer.edits import Edit


async def deliver(
    ls: Session, uri: str, action: Action, drafts: list[Draft], before: Buffer
) -> None:
    """Apply drafts to the text as it is now, if typing elsewhere is all that has happened."""
    previews = any(map(action.previews, drafts))
    if previews and not _can_preview(ls):
        await _confirm(ls, action, drafts)
    while (now := ls.buffers.get(uri)) is not None:
        edits = await in_thread(partial(_current_edits, action, drafts, before.parsed, now))
        if ls.buffers.get(uri) is now:
            await _send(ls, uri, action.title, now, edits, previews and _can_preview(ls))
            return


def _current_edits(action: Action, drafts: list[Draft], before: Parsed, now: Buffer) -> list[Edit]:
    placed = []
    for draft in drafts:
        same = [old := draft.edit.symbol]
        if now.parsed is not before:
            named = (s for s in now.parsed.documentable if s.qualified_name == old.qualified_name)
            same = [each for each in named if _state(now.parsed, each) == _state(before, old)]
        placed += [(same[0], draft)] if len(same) == 1 else []
    if not placed:
        raise SourceError(f"it changed while its {action.product} was being written; ask again")
    return action.edits(now.parsed, placed)


def _state(parsed: Parsed, symbol: Symbol) -> tuple[bytes, str | None, str]:
    doc = symbol.doc.text if symbol.doc else None
    return parsed.data[symbol.start : symbol.end], doc, symbol.placement.indent


def _edit_support(ls: Session) -> types.WorkspaceEditClientCapabilities:
    workspace = ls.client_capabilities.workspace
    return (workspace and workspace.workspace_edit) or types.WorkspaceEditClientCapabilities()


def _can_preview(ls: Session) -> bool:
    return _edit_support(ls).change_annotation_support is not None


async def _confirm(ls: Session, action: Action, drafts: list[Draft]) -> None:
    """Show the texts in a question, in an editor that has no preview for edits."""
    shown = (f"{action.product} for {d.edit.symbol.name}?\n{d.edit.lead}{d.text}" for d in drafts)
    message = as_message("use this " + "\n\nAnd this ".join(shown))
    choices = [types.MessageActionItem("Apply"), types.MessageActionItem("Discard")]
    question = types.ShowMessageRequestParams(types.MessageType.Info, message, choices)
    if await ls.window_show_message_request_async(question) != choices[0]:
        raise Cancelled


async def _send(
    ls: Session, uri: str, title: str, buffer: Buffer, edits: list[Edit], previewed: bool
) -> None:
    plain = [types.TextEdit(buffer.range(edit.start, edit.end), edit.text) for edit in edits]
    document = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=buffer.version)
    if previewed:
        annotated = [
            types.AnnotatedTextEdit(annotation_id="preview", range=e.range, new_text=e.new_text)
            for e in plain
        ]
        whole = types.WorkspaceEdit(
            document_changes=[types.TextDocumentEdit(document, annotated)],
            change_annotations={"preview": types.ChangeAnnotation(title, True)},
        )
    elif _edit_support(ls).document_changes is False:
        whole = types.WorkspaceEdit(changes={uri: plain})
    else:
        whole = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, plain)])
    result = await ls.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(whole, title))
    if not result.applied and not previewed:  # To discard a preview is no failure.
        raise SourceError(
            "the editor refused the edit, as it does when the text has changed; ask again"
        )
