"""Prefetch the doc of the symbol where the cursor rests, so that asking for it is instant."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress

from docshift.errors import EXPECTED, Cancelled
from docshift.lsp.switches import is_on
from docshift.models.interface import CancelCheck

Work = Callable[[CancelCheck], Awaitable[None]]

_REST_SECONDS = 0.4


class Prefetcher:
    """One doc at a time. Whatever the user does next stops it."""

    def __init__(self) -> None:
        self._wanted = is_on("DOCSHIFT_PREPARE")
        self._current: tuple[object, Work] | None = None  # its subject, and how to write it
        self._stopped = threading.Event()
        self._task: asyncio.Task[None] | None = None

    def start(self, subject: object, work: Work) -> None:
        if self._wanted and not (self._current and self._current[0] == subject):
            self.stop()
            self._current, self._stopped = (subject, work), threading.Event()
            self._task = asyncio.create_task(_after_a_rest(work, self._stopped))

    def repeat(self) -> None:
        """Begin again where the cursor still rests, since other examples may now be chosen."""
        if current := self._current:
            self.stop()
            self.start(*current)

    def stop(self) -> None:
        self._current = None
        self._stopped.set()


async def _after_a_rest(work: Work, stopped: threading.Event) -> None:
    def check() -> None:
        if stopped.is_set():
            raise Cancelled

    await asyncio.sleep(_REST_SECONDS)
    # An error here is reported later, if the user asks for this doc and it happens again.
    with suppress(Cancelled, *EXPECTED):
        check()
        await work(check)
