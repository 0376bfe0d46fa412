"""Run one job at a time. A job that a user waits for preempts background work."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from docshift.models.interface import CancelCheck

T = TypeVar("T")


class _Preempted(Exception):
    pass


class PriorityLock:
    def __init__(self) -> None:
        self.busy = False
        self._foreground = 0  # foreground jobs that are waiting or running
        self._changed = threading.Condition()

    def run(self, work: Callable[[CancelCheck], T], check: CancelCheck, background: bool) -> T:
        """Run work under the lock. Preempted background work restarts from its beginning."""

        def check_preempted() -> None:
            check()
            if background and self._foreground:
                raise _Preempted

        while True:
            with self._changed:
                self._foreground += not background
                self._changed.wait_for(
                    lambda: not self.busy and not (background and self._foreground)
                )
                self.busy = True
            try:
                with suppress(_Preempted):
                    check()
                    return work(check_preempted)
            finally:
                with self._changed:
                    self._foreground -= not background
                    self.busy = False
                    self._changed.notify_all()
