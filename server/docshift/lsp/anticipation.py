"""Follow the cursor and the screen, and start on the docs that are likely to be asked for."""

from dataclasses import replace
from functools import partial
from typing import Any

from lsprotocol import types

from docshift.lsp.actions import WRITE_DOC, symbol_for
from docshift.lsp.buffers import Buffer
from docshift.lsp.job import in_thread
from docshift.lsp.prefetch import Candidate
from docshift.lsp.screen import Screen
from docshift.lsp.session import Session
from docshift.syntax.symbols import Symbol
from docshift.threads import in_daemon
from docshift.workspace.discovery.first_look import seems_to_lack_a_doc
from docshift.workspace.document import Document


def opened(ls: Session, uri: str) -> None:
    """Load the model while the file's workspace is indexed, if there is something to prefetch."""
    buffer, (path, root) = ls.buffers[uri], ls.locate(uri)

    def look() -> None:
        if seems_to_lack_a_doc(buffer.parsed, path.relative_to(root).as_posix()):
            ls.engine.warm_up(root, path)

    if ls.prefetcher.enabled and not ls.workspaces.get(root).done():
        in_daemon(look)  # An error is reported if a doc is asked for.


def asked(ls: Session, uri: str) -> None:
    """Load the model while a request waits for the index and its examples."""
    path, root = ls.locate(uri)
    in_daemon(lambda: ls.engine.warm_up(root, path))


def cursor_moved(ls: Session, uri: str, position: types.Position) -> None:
    if screen := ls.screens.get(uri):
        screen.cursor = position
        ls.prefetcher.start(partial(_candidates, ls, uri))


def scrolled(ls: Session, params: Any) -> None:
    if screen := ls.screens.get(params.uri):
        screen.visible = range(params.first, params.last + 1)
        ls.prefetcher.start(partial(_candidates, ls, params.uri))


async def _candidates(ls: Session, uri: str) -> list[Candidate]:
    if (buffer := ls.buffers.get(uri)) is None:
        return []
    screen = replace(ls.screens[uri])  # a copy, for another thread to read
    document = await ls.document(uri, buffer)

    def candidate(symbol: Symbol, at_cursor: bool) -> Candidate:
        key = uri, buffer.version, symbol.kind, symbol.start
        return Candidate(key, partial(ls.engine.prefetch, document, symbol), at_cursor)

    return await in_thread(lambda: [candidate(*e) for e in _likeliest(document, buffer, screen)])


def _likeliest(document: Document, buffer: Buffer, screen: Screen) -> list[tuple[Symbol, bool]]:
    """List the symbols that should get a doc, each with whether the cursor is in it."""
    path, parsed, cursor = document.relative_path, document.parsed, screen.visible_cursor
    usual = partial(document.workspace.usually_documents, path, parsed.language, named=False)
    current = symbol_for(WRITE_DOC, buffer, cursor) if cursor else None
    others = [s for s in parsed.symbols if s is not current and not s.documented and usual(s)]
    first = [(current, True)] if current and usual(current) else []
    return first + [(symbol, False) for symbol in screen.nearest_first(others)]
