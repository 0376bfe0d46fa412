"""Run work in daemon threads. The standard library's pool would keep the program from exiting."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, Self, TypeVar

from docshift.errors import Cancelled

T = TypeVar("T")


def in_daemon(work: Callable[[], T], name: str = "daemon") -> Future[T]:
    future: Future[T] = Future()
    threading.Thread(target=_run, name=name, args=(work, future), daemon=True).start()
    return future


def _run(work: Callable[[], T], future: Future[T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)


class Workers:
    """Some threads that take work in order. Leaving the `with` block cancels what is unfinished."""

    def __init__(self, count: int) -> None:
        self.count, self._closed = count, False
        self._queue: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()

    def __enter__(self) -> Self:
        for number in range(self.count):
            in_daemon(self._work, f"worker {number}")
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for _number in range(self.count):
            self._queue.put(None)

    def submit(self, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._queue.put((work, future))
        return future

    def check(self) -> None:
        """Work calls this, to stop once nobody waits for it."""
        if self._closed:
            raise Cancelled

    def _work(self) -> None:
        while task := self._queue.get():
            _run(*task)
