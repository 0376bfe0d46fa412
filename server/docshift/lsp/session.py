"""What the server knows while it runs."""

import asyncio
import logging
from collections.abc import Callable
from functools import cache, cached_property, partial
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException, PyglsError
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from docshift import __version__
from docshift.cache import cache_folder
from docshift.engine import Engine
from docshift.errors import EXPECTED, Cancelled, describe
from docshift.lsp.buffers import Buffer
from docshift.lsp.job import Job, in_thread
from docshift.lsp.prefetch import Prefetcher
from docshift.lsp.protocol import Protocol, as_message
from docshift.lsp.screen import Screen
from docshift.lsp.typed_versions import TypedVersions
from docshift.lsp.workspaces import Workspaces
from docshift.models.choice import choose_model
from docshift.syntax.parse import Parsed
from docshift.workspace.discovery.domain import find_root
from docshift.workspace.document import Document
from docshift.workspace.index.example import Example
from docshift.workspace.workspace import Workspace
from docshift.writer.drafts import Draft

_REMEMBERED = 500  # docs whose examples can be shown


class Session(LanguageServer):
    def __init__(self, reindexed: Callable[["Session"], None]) -> None:
        super().__init__("docshift", __version__, protocol_cls=Protocol)
        self.buffers: dict[str, Buffer] = {}
        self.typed: dict[str, TypedVersions] = {}
        self.screens: dict[str, Screen] = {}
        self.writing: set[tuple[str, str, int]] = set()  # each a file, a name and its line
        self.workspaces = Workspaces(lambda: reindexed(self))
        self.prefetcher = Prefetcher()
        self.checking: dict[str, asyncio.Task[None]] = {}
        self.shown: dict[tuple[str, str], list[Example]] = {}  # for each file and symbol
        self.suggested: tuple[str, int] | None = None  # the text that last got ghost text
        self.tell_once = cache(self.tell)
        self._embedding: dict[Path, asyncio.Task[None]] = {}
        self._reporting = False
        self.loop: asyncio.AbstractEventLoop | None = None

    @cached_property
    def engine(self) -> Engine:
        warn = partial(self._tell_soon, kind=types.MessageType.Warning)
        return Engine(choose_model(), warn=warn, note=self._tell_soon)

    def status_changed(self) -> None:
        self.protocol.notify("docshift/statusChanged", {})

    def _tell_soon(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        """Tell the user from any thread."""
        assert self.loop, "it is set on initializing"
        self.loop.call_soon_threadsafe(self.tell, message, kind)

    def locate(self, uri: str) -> tuple[Path, Path]:
        """Give a document's path and workspace root. An untitled one is in the first folder."""
        uris = [folder.uri for folder in self.workspace.folders.values()] or [
            self.workspace.root_uri
        ]
        folders = [folder for each in uris if each and (folder := _path(each))]
        path = _path(uri) or next(iter(folders), cache_folder("untitled")) / "untitled"
        opened = max((folder for folder in folders if path.is_relative_to(folder)), default=None)
        return path, find_root(path, opened)

    async def document(self, uri: str, buffer: Buffer, parsed: Parsed | None = None) -> Document:
        """Give a buffer, or another text in its place, once its workspace is indexed."""
        path, root = self.locate(uri)
        workspace = await asyncio.shield(self.workspaces.get(root))
        typed = self.typed[uri].newest_first if uri in self.typed else ()
        return await in_thread(
            lambda: Document(workspace, path, parsed or buffer.parsed, buffer.file_encoding, typed)
        )

    def remember(self, uri: str, draft: Draft) -> None:
        if draft.examples:
            self.shown[uri, draft.edit.symbol.qualified_name] = draft.examples
            self.shown = dict(list(self.shown.items())[-_REMEMBERED:])

    def build_vectors(self, workspace: Workspace) -> None:
        """Embed a workspace's examples in the background, unless that is under way."""
        running = self._embedding.get(workspace.root)
        if running is None or running.done():
            self._embedding[workspace.root] = asyncio.create_task(self._embed(workspace))

    async def _embed(self, workspace: Workspace) -> None:
        try:
            if await in_thread(workspace.vectors.ready):  # Little is left, so no progress is shown.
                await in_thread(lambda: self.engine.retriever.build_vectors(workspace))
            elif await in_thread(workspace.vectors.missing):
                async with Job(self, "Indexing similar code") as job:
                    build = partial(
                        self.engine.retriever.build_vectors, downloading=job.downloading
                    )
                    await in_thread(lambda: build(workspace, check=job.check))
        except (Cancelled, *EXPECTED) as error:
            logging.getLogger(__name__).warning("retrieving without vectors: %s", describe(error))
        self.prefetcher.repeat()

    def report_server_error(
        self, error: Exception, source: type[PyglsError | JsonRpcException]
    ) -> None:
        """pygls reports a failed write with another write, which never ends on a closed stream."""
        if not self._reporting:
            self._reporting = True
            try:
                super().report_server_error(error, source)
            finally:
                self._reporting = False

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(kind, as_message(message)))


def _path(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path).resolve() if path else None
