"""The server's features, and its start."""

import asyncio
import gc
import logging
import os
import sys
from pathlib import PurePosixPath
from typing import Any

from lsprotocol import types

from docshift.errors import EXPECTED
from docshift.lsp import (
    anticipation,
    code_actions,
    commands,
    diagnostics,
    examples,
    suggestions,
    training,
)
from docshift.lsp.actions import ACTIONS, FIX, WRITE_FILE
from docshift.lsp.buffers import Buffer
from docshift.lsp.job import in_thread
from docshift.lsp.screen import Screen
from docshift.lsp.session import Session
from docshift.lsp.typed_versions import TypedVersions
from docshift.status import status
from docshift.syntax.languages import BY_EDITOR_ID, language_of


def _initialize(ls: Session, params: types.InitializeParams) -> None:
    ls.loop = asyncio.get_running_loop()


def _opened(ls: Session, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    # The suffix tells TSX from TypeScript where an editor's name for the language does not.
    named, by_suffix = BY_EDITOR_ID.get(item.language_id), language_of(PurePosixPath(item.uri))
    language = named if named and (not by_suffix or by_suffix.family != named.family) else by_suffix
    if language:
        encoding = types.PositionEncodingKind(ls.workspace.position_encoding or "utf-16").value
        ls.buffers[item.uri] = Buffer(item.text, item.version, language, encoding)
        ls.typed[item.uri] = TypedVersions(item.text)
        ls.screens[item.uri] = Screen()
        ls.workspaces.get(ls.locate(item.uri)[1])
        anticipation.opened(ls, item.uri)
        diagnostics.schedule(ls, item.uri)


def _changed(ls: Session, params: types.DidChangeTextDocumentParams) -> None:
    if buffer := ls.buffers.get(uri := params.text_document.uri):
        ls.buffers[uri] = buffer.changed(params)
        ls.typed[uri].replaced(buffer.text)
        ls.prefetcher.text_changed()
        diagnostics.schedule(ls, uri)


def _saved(ls: Session, params: types.DidSaveTextDocumentParams) -> None:
    ls.workspaces.refresh(ls.locate(params.text_document.uri)[1])


def _closed(ls: Session, params: types.DidCloseTextDocumentParams) -> None:
    ls.buffers.pop(uri := params.text_document.uri, None)
    ls.typed.pop(uri, None)
    ls.screens.pop(uri, None)
    ls.shown = {key: shown for key, shown in ls.shown.items() if key[0] != uri}
    ls.prefetcher.stop()
    diagnostics.schedule(ls, uri)


def _reindexed(ls: Session) -> None:
    ls.status_changed()
    ls.prefetcher.repeat()
    for uri in ls.buffers:  # The repository's statistics may have changed.
        diagnostics.schedule(ls, uri)


async def _status(ls: Session, params: Any) -> dict[str, Any] | None:
    if (buffer := ls.buffers.get(params.uri)) is None:
        return None
    path, root = ls.locate(params.uri)
    try:
        workspace = await asyncio.shield(ls.workspaces.get(root))
        return await in_thread(lambda: status(workspace, path, buffer.language, ls.engine))
    except EXPECTED:  # Asking for a doc shows the reason.
        return None


def create_server() -> Session:
    server = Session(_reindexed)
    server.feature(types.INITIALIZE)(_initialize)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    actions = types.CodeActionOptions(code_action_kinds=code_actions.KINDS)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, actions)(code_actions.code_actions)
    # No typed character opens a list: an editor selects its first item, which then takes Enter.
    inline, listed = types.InlineCompletionOptions(), types.CompletionOptions()
    server.feature(types.TEXT_DOCUMENT_INLINE_COMPLETION, inline)(suggestions.ghost_text)
    server.feature(types.TEXT_DOCUMENT_COMPLETION, listed)(suggestions.completions)
    for action in (each for each in ACTIONS if each is not FIX):
        server.command(action.command)(commands.command_for(action))
    server.command(FIX.command)(commands.fix)
    server.command(WRITE_FILE.command)(commands.write_file)
    server.command(examples.COMMAND)(examples.choose_and_show)
    server.feature("docshift/examples")(examples.listed)
    server.command(training.COMMAND)(training.train)
    server.feature("docshift/status")(_status)
    server.feature("docshift/visibleLines")(anticipation.scrolled)
    return server


def serve() -> None:
    # Whatever a library prints must not enter the protocol's stream.
    protocol = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    # pygls warns of each cancellation that comes after the answer, as most do during typing.
    logging.getLogger("pygls.protocol.json_rpc").setLevel(logging.ERROR)
    server = create_server()
    # Only a full garbage collection frees old syntax trees, and by default those become rare.
    gc.freeze()
    gc.set_threshold(700, 5, 0)
    server.start_io(sys.stdin.buffer, protocol)
