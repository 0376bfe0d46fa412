"""Two changes to how pygls handles messages."""

from concurrent.futures import Future
from typing import Any
from weakref import WeakValueDictionary

from lsprotocol import types
from pygls.protocol import LanguageServerProtocol, lsp_method


class Protocol(LanguageServerProtocol):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._cancellations: WeakValueDictionary[object, Future[None]] = WeakValueDictionary()

    def cancellation(self) -> Future[None]:
        """Give a future that is cancelled when the client cancels the request being handled.

        pygls answers a cancelled command, but does not tell the command's handler.
        """
        return self._cancellations.setdefault(self.msg_id, Future())

    def handle_message(self, message: Any) -> None:
        cancels = isinstance(message, types.CancelNotification)
        if cancels and (cancellation := self._cancellations.get(message.params.id)):
            cancellation.cancel()
        super().handle_message(message)

    # pygls's own handlers of these two leak a future for each message, so for each key typed.
    # They also keep a copy of the text, which `Buffer` makes needless.

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE](params)

    @lsp_method(types.TEXT_DOCUMENT_DID_SAVE)
    def lsp_text_document__did_save(self, params: types.DidSaveTextDocumentParams) -> None:
        self.fm.features[types.TEXT_DOCUMENT_DID_SAVE](params)


def as_message(text: str) -> str:
    """Prefix a message, and keep VS Code from making a link of `[text](target)` in it."""
    return f"Docshift: {text}".replace("](", "] (")


def as_plain_text(text: str) -> str:
    """Give one line without control characters, of which VS Code makes no link and no `$(icon)`."""
    line = "".join(character if character.isprintable() else " " for character in text)
    return line.replace("](", "] (").replace("$(", "$ (")
