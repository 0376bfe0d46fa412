"""Slow work in a thread, with progress that the user can see and cancel."""

import asyncio
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Self, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from docshift.errors import Cancelled
from docshift.lsp.protocol import Protocol, as_message, as_plain_text
from docshift.models.download import download_notice
from docshift.threads import in_daemon

T = TypeVar("T")

_LARGE_DOWNLOAD = 10**8  # bytes. It gets a message too, since some editors show no progress.


def in_thread(work: Callable[[], T]) -> "asyncio.Future[T]":
    return asyncio.wrap_future(in_daemon(work))


class Job:
    """Cancelled by its progress bar, or by cancelling the request that it serves."""

    def __init__(self, server: LanguageServer, title: str, measured: bool = False) -> None:
        self._server = server
        self._begin = types.WorkDoneProgressBegin(
            title, cancellable=True, percentage=0 if measured else None
        )
        self._token: str | None = None
        self._loop = asyncio.get_running_loop()
        self._reported = 0.0
        self._announced: set[str] = set()  # downloads
        assert isinstance(server.protocol, Protocol)
        self._signals: list[Future[Any]] = [server.protocol.cancellation()]

    async def __aenter__(self) -> Self:
        window = self._server.client_capabilities.window
        if window and window.work_done_progress:
            progress, token = self._server.work_done_progress, str(uuid.uuid4())
            with suppress(JsonRpcException):
                await progress.create_async(token)
                progress.begin(token, self._begin)
                self._signals.append(progress.tokens[token])
                self._token = token
        return self

    async def __aexit__(self, *_: object) -> None:
        token, self._token = self._token, None
        if token:
            self._server.work_done_progress.end(token, types.WorkDoneProgressEnd())
            self._server.work_done_progress.tokens.pop(token, None)  # pygls keeps them for good.

    def check(self) -> None:
        if any(signal.cancelled() for signal in self._signals):
            raise Cancelled

    async def wait(self, future: "asyncio.Future[T]") -> T:
        """Wait for work that others may share, leaving it to go on if this job is cancelled."""
        while not future.done():
            self.check()
            await asyncio.wait([future], timeout=0.05)
        return future.result()

    def downloading(self, name: str, done: int, total: int) -> None:
        """Report a download from any thread."""
        self.check()
        first = total > 0 and name not in self._announced
        if first:
            self._announced.add(name)
            if total >= _LARGE_DOWNLOAD:
                text = as_message(download_notice(name, total))
                notice = types.ShowMessageParams(types.MessageType.Info, text)
                self._loop.call_soon_threadsafe(self._server.window_show_message, notice)
        if first or time.monotonic() - self._reported > 0.25:
            self._reported = time.monotonic()
            count = f", {done // 10**6} of {total // 10**6} MB" if total else ""
            self._loop.call_soon_threadsafe(self.report, f"downloading {name}{count}")

    def show(self, text: str) -> None:
        """Show a model's text as the progress message, from any thread."""
        self._loop.call_soon_threadsafe(self.report, as_plain_text(text))

    def report(self, message: str, percent: int | None = None) -> None:
        if self._token:
            report = types.WorkDoneProgressReport(
                cancellable=True, message=message, percentage=percent
            )
            self._server.work_done_progress.report(self._token, report)
