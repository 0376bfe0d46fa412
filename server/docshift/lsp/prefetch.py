"""Prefetch a few docs in the background, one at a time, so that asking for one is instant."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from docshift.errors import EXPECTED, Cancelled
from docshift.lsp.job import in_thread
from docshift.lsp.switches import is_on
from docshift.models.interface import CancelCheck

_REST_SECONDS = 0.4
_MOST_DOCS = 4  # for one place of the cursor


@dataclass(frozen=True)
class Candidate:
    """A doc that may be asked for."""

    key: Hashable  # the same for one symbol in one version of a text
    write: Callable[[CancelCheck], None]
    at_cursor: bool = False


# Lists the candidates, the likeliest first. It is called once the user has come to rest.
Plan = Callable[[], Awaitable[list[Candidate]]]


class Prefetcher:
    def __init__(self) -> None:
        self.enabled = is_on("DOCSHIFT_PREPARE")
        self._plan: Plan | None = None
        self._begun = False  # whether the rest is over, and the plan is being followed
        self._pauses = 0
        self._following: asyncio.Task[None] | None = None
        self._writing: tuple[Hashable, asyncio.Task[None]] | None = None
        self._done: set[Hashable] = set()

    def start(self, plan: Plan) -> None:
        """Follow a new plan after a rest. Meanwhile, a doc that is under way goes on."""
        self._plan = plan
        self._rest()

    def repeat(self) -> None:
        """Follow the plan again, since other examples may now be chosen."""
        self._done = set()
        self._rest()

    def stop(self) -> None:
        self._plan = None
        self._abandon()
        self._rest()

    def text_changed(self) -> None:
        """Stop. A plan that has not begun only waits longer: the change may be a new doc's edit."""
        if self._begun:
            self.stop()
        else:
            self._abandon()
            self._rest()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop, and hold back any new plan until the block ends.

        Prefetching between two of a request's prompts would evict the prefix that they share.
        """
        self._pauses += 1
        self.stop()
        try:
            yield
        finally:
            self._pauses -= 1
            self._rest()

    def _rest(self) -> None:
        self._begun = False
        if self._following:
            self._following.cancel()
        if self.enabled and self._plan and not self._pauses:
            self._following = asyncio.create_task(self._follow(self._plan))

    def _abandon(self) -> None:
        if self._writing:
            self._writing[1].cancel()
            self._writing = None

    async def _follow(self, plan: Plan) -> None:
        await asyncio.sleep(_REST_SECONDS)
        self._begun, candidates = True, []
        with suppress(*EXPECTED):
            candidates = await plan()
        keys = {each.key for each in candidates}
        self._done &= keys  # The model's answers for the others may be evicted.
        urgent = {each.key for each in candidates if each.at_cursor} - self._done
        if self._writing and self._writing[0] in (urgent or keys):
            await asyncio.wait([self._writing[1]])
        self._abandon()
        for each in candidates[:_MOST_DOCS]:
            if each.key not in self._done:
                self._writing = each.key, asyncio.create_task(_write(each, self._done))
                await asyncio.wait([self._writing[1]])  # Cancelling this wait leaves it running.


async def _write(candidate: Candidate, done: set[Hashable]) -> None:
    stopped = threading.Event()

    def check() -> None:
        if stopped.is_set():
            raise Cancelled

    try:
        # An error here is reported later, if the user asks for this doc and it happens again.
        with suppress(Cancelled, *EXPECTED):
            await in_thread(lambda: candidate.write(check))
        done.add(candidate.key)
    finally:
        stopped.set()
