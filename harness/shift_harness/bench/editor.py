"""`docshift serve`, driven as an editor would."""

import asyncio
import os
import shutil
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import psutil
from cattrs import Converter
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.protocol import default_converter

from docshift.syntax.source import read_source


def program(name: str) -> str | None:
    """Find a console script, first among those of this environment."""
    return shutil.which(name, path=f"{Path(sys.executable).parent}{os.pathsep}{os.getenv('PATH')}")


def _converter() -> Converter:
    """Read code actions whole: pygls would read one that has a command as a bare command."""
    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    converter.register_structure_hook(
        types.Command | types.CodeAction, lambda raw, _: converter.structure(raw, types.CodeAction)
    )
    return converter


class Editor(LanguageClient):
    def __init__(self) -> None:
        super().__init__("shift-harness", "1", converter_factory=_converter)
        self.edits: list[Any] = []
        self.messages: list[str] = []

        @self.feature(types.WORKSPACE_APPLY_EDIT)
        def apply_edit(params: Any) -> types.ApplyWorkspaceEditResult:
            self.edits += params.edit.document_changes
            return types.ApplyWorkspaceEditResult(applied=True)

        self.feature(types.WINDOW_SHOW_MESSAGE)(lambda params: self.messages.append(params.message))
        self.feature("docshift/statusChanged")(lambda params: None)
        self.diagnostics: dict[str, Any] = {}
        self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self.diagnostics.update({params.uri: params.diagnostics})
        )

    @property
    def process(self) -> psutil.Process:
        # pygls has no public way to reach the server's process while it runs.
        return psutil.Process(self._server.pid if self._server else None)

    async def leave(self) -> None:
        await self.shutdown_async(None)
        self.exit(None)
        await asyncio.wait_for(self.stop(), 60)  # type: ignore[no-untyped-call]

    def open(self, uri: str, text: str, language: str = "python") -> str:
        item = types.TextDocumentItem(uri, language, 1, text)
        self.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return uri

    async def show(self, path: Path) -> str:
        """Open a file, and wait until its workspace is ready."""
        parsed = read_source(path).parsed
        uri = self.open(path.as_uri(), parsed.text, parsed.language.editor_ids[0])
        await self.protocol.send_request_async("docshift/status", {"uri": uri})
        return uri

    async def actions(self, uri: str, line: int, column: int = 0) -> Any:
        """Ask for actions, as an editor does wherever the cursor stops."""
        at = types.Position(line, column)
        document, context = types.TextDocumentIdentifier(uri), types.CodeActionContext([])
        params = types.CodeActionParams(document, types.Range(at, at), context)
        return await self.text_document_code_action_async(params)

    async def write_doc(self, uri: str, line: int) -> float:
        """Ask for a doc, and give the seconds until its edit was applied."""
        place, started = {"uri": uri, "position": types.Position(line, 0)}, time.perf_counter()
        command = types.ExecuteCommandParams("docshift.writeDoc", [place])
        await self.workspace_execute_command_async(command)
        return time.perf_counter() - started


@asynccontextmanager
async def running_editor(executable: str = "") -> AsyncIterator[Editor]:
    editor = Editor()
    await editor.start_io(executable or program("docshift") or "docshift", "serve")
    await editor.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    editor.initialized(types.InitializedParams())
    try:
        yield editor
    finally:
        await editor.leave()
