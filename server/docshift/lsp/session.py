"""What the server knows while it runs."""

from functools import cached_property
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from docshift import __version__
from docshift.cache import cache_folder
from docshift.lsp.buffers import Buffer
from docshift.lsp.workspaces import Workspaces
from docshift.models.choice import choose_model
from docshift.workspace.domain import find_root
from docshift.writer.pipeline import Writer


class Session(LanguageServer):
    def __init__(self) -> None:
        super().__init__("docshift", __version__)
        self.buffers: dict[str, Buffer] = {}
        self.writing: set[tuple[str, str, int]] = set()  # each a file, a name and its line
        self.workspaces = Workspaces(
            lambda: self.writer, lambda: self.protocol.notify("docshift/statusChanged", {})
        )

    @cached_property
    def writer(self) -> Writer:
        return Writer(choose_model())

    def locate(self, uri: str) -> tuple[Path, Path]:
        """Give a document's path and workspace root. An untitled one is in the first folder."""
        uris = [folder.uri for folder in self.workspace.folders.values()] or [
            self.workspace.root_uri
        ]
        folders = [folder for each in uris if each and (folder := _path(each))]
        path = _path(uri) or next(iter(folders), cache_folder("untitled")) / "untitled"
        opened = max((folder for folder in folders if path.is_relative_to(folder)), default=None)
        return path, find_root(path, opened)

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        # VS Code makes a link of `[text](target)` in a message.
        text = f"Docshift: {message}".replace("](", "] (")
        self.window_show_message(types.ShowMessageParams(kind, text))


def _path(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path).resolve() if path else None
