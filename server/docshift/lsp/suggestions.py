"""Offer a doc when its opening mark is typed: as ghost text, or as a completion item."""

import logging
from dataclasses import dataclass

from lsprotocol import types

from docshift.errors import EXPECTED, Cancelled, DocshiftError, SourceError, describe
from docshift.lsp import anticipation
from docshift.lsp.actions import WRITE_DOC
from docshift.lsp.buffers import Buffer
from docshift.lsp.job import Job, in_thread
from docshift.lsp.session import Session
from docshift.lsp.switches import is_on
from docshift.models.download import never_download
from docshift.writer.docs.opener import Opener, find_opener, typed_mark
from docshift.writer.drafts import DocDraft
from docshift.writer.edits import verify

_WORDINGS = 3  # to cycle through, when the user asks for more


@dataclass(frozen=True)
class _OpenedDoc:
    uri: str
    buffer: Buffer
    opener: Opener

    @property
    def range(self) -> types.Range:
        return self.buffer.range(self.opener.start, self.opener.end)


async def ghost_text(
    ls: Session, params: types.InlineCompletionParams
) -> list[types.InlineCompletionItem]:
    job = Job(ls, "")
    if (opened := await _opened_doc(ls, params.text_document.uri, params.position)) is None:
        return []
    asked = params.context.trigger_kind == types.InlineCompletionTriggerKind.Invoked
    # The first request gets one wording, even if the user asked for it by hand.
    more = asked and ls.suggested == (opened.uri, opened.buffer.version)
    docs = await _docs(ls, opened, job, _WORDINGS if more else 1)
    ls.suggested = (opened.uri, opened.buffer.version)
    return [types.InlineCompletionItem(doc, range=opened.range) for doc in docs]


async def completions(ls: Session, params: types.CompletionParams) -> list[types.CompletionItem]:
    """Offer the doc only in a list that the user asked for, and after the list's other items.

    Where the editor has ghost text the list does not wait: the doc is written once it is chosen.
    """
    job, uri = Job(ls, ""), params.text_document.uri
    if not _is_asked_for(params.context):
        return []
    if (opened := await _opened_doc(ls, uri, params.position)) is None:
        return []
    opener, text_document = opened.opener, ls.client_capabilities.text_document
    if text_document and text_document.inline_completion:
        place = {"uri": uri, "position": opened.range.start}
        docs, command = [opener.empty_doc], types.Command("", WRITE_DOC.command, arguments=[place])
    else:
        docs, command = await _docs(ls, opened, job, 1), None
    return [
        types.CompletionItem(
            label=f"{opener.mark} Docshift",
            kind=types.CompletionItemKind.Text,
            detail=f"Write the doc of {opener.symbol.name}",
            documentation=None if command else doc,
            sort_text="~",
            filter_text=opener.empty_doc,
            insert_text_mode=types.InsertTextMode.AsIs,
            text_edit=types.TextEdit(opened.range, doc),
            command=command,
        )
        for doc in docs
    ]


def _is_asked_for(context: types.CompletionContext | None) -> bool:
    """Some clients also pass on the characters that trigger their other servers."""
    return context is None or (
        context.trigger_kind == types.CompletionTriggerKind.Invoked
        and not context.trigger_character
    )


async def _opened_doc(ls: Session, uri: str, position: types.Position) -> _OpenedDoc | None:
    """Find the doc that the user has just opened. Most keystrokes need no parse."""
    if (buffer := ls.buffers.get(uri)) is None or not is_on("DOCSHIFT_SUGGEST"):
        return None
    cursor, before, after = buffer.around(position)
    if not (mark := typed_mark(before, after, buffer.language)):
        return None
    try:
        opener = await in_thread(lambda: find_opener(buffer.parsed, cursor, mark))
    except DocshiftError:
        return None
    return _OpenedDoc(uri, buffer, opener) if opener else None


async def _docs(ls: Session, opened: _OpenedDoc, job: Job, count: int) -> list[str]:
    opener, symbol = opened.opener, opened.opener.symbol

    def check() -> None:
        job.check()
        if ls.buffers.get(opened.uri) is not opened.buffer:
            raise Cancelled

    def write() -> None:
        for _ in range(count):
            said = [draft.doc.summary for draft in drafts]
            draft = ls.engine.docs(document, check).draft(symbol, unlike=said)
            verify(opener.parsed, draft.edit)
            document.workspace.ledger.record([(symbol.qualified_name, draft.text)])
            drafts.append(draft)

    drafts: list[DocDraft] = []
    try:
        with ls.prefetcher.paused():
            if not await in_thread(lambda: _has_model(ls)):
                ls.tell_once("the model is not downloaded yet. Ask for one doc, and it will be.")
                return []
            anticipation.asked(ls, opened.uri)
            document = await ls.document(opened.uri, opened.buffer, opener.parsed)
            await in_thread(write)
    except Cancelled:
        return []
    except SourceError as error:
        logging.getLogger(__name__).warning("no suggestion for %s: %s", symbol.name, error)
    except EXPECTED as error:
        ls.tell_once(f"no suggestions: {describe(error)}", types.MessageType.Warning)
    if drafts:
        ls.remember(opened.uri, drafts[0])
    return [draft.edit.content for draft in drafts]


def _has_model(ls: Session) -> bool:
    """Whether the model is ready. Typing never starts a download."""
    try:
        return bool(ls.engine.connect(never_download))
    except Cancelled:
        return False
