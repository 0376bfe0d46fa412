"""One piece of work at a time, where background work gives way to what a user waits for."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from docshift.models.interface import CancelCheck

T = TypeVar("T")


class _GiveWay(Exception):
    pass


class PriorityLock:
    def __init__(self) -> None:
        self.busy = False
        self._urgent = 0  # requests that wait or run, and are not background work
        self._changed = threading.Condition()

    def take(self, work: Callable[[CancelCheck], T], check: CancelCheck, background: bool) -> T:
        """Do work in its turn. Background work is stopped by any other, and begun again."""

        def giving_way() -> None:
            check()
            if background and self._urgent:
                raise _GiveWay

        while True:
            with self._changed:
                self._urgent += not background
                self._changed.wait_for(lambda: not self.busy and not (background and self._urgent))
                self.busy = True
            try:
                with suppress(_GiveWay):
                    check()
                    return work(giving_way)
            finally:
                with self._changed:
                    self._urgent -= not background
                    self.busy = False
                    self._changed.notify_all()
