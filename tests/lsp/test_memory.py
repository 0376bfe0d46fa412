import gc
from concurrent.futures import Future

from lsprotocol import types

from docshift.lsp.server import create_server


async def test_keystrokes_leave_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCSHIFT_CHECK", "off")
    server, uri = create_server(), (tmp_path / "a.py").as_uri()
    protocol = server.protocol
    start = types.InitializeParams(types.ClientCapabilities())
    protocol.handle_message(types.InitializeRequest(1, start))
    item = types.TextDocumentItem(uri, "python", 0, "")
    protocol.handle_message(
        types.DidOpenTextDocumentNotification(types.DidOpenTextDocumentParams(item))
    )

    def futures_after(keys):
        for version in range(keys):
            change = types.TextDocumentContentChangeWholeDocument("a")
            document = types.VersionedTextDocumentIdentifier(version, uri)
            params = types.DidChangeTextDocumentParams(document, [change])
            protocol.handle_message(types.DidChangeTextDocumentNotification(params))
        gc.collect()
        return sum(type(each) is Future for each in gc.get_objects())

    assert futures_after(10) >= futures_after(200)
    assert server.buffers[uri].version == 199
