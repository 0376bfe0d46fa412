"""What an open file said earlier, which is evidence for a fix before anything is committed."""

import time
from collections import deque

_PAUSE_SECONDS = 0.4  # A text that stood for less than this was only half typed.
_MOST_TEXTS = 40
_MOST_CHARACTERS = 4_000_000


class TypedVersions:
    """Keeps the text that was opened, and the last few at which typing paused."""

    def __init__(self, opened: str) -> None:
        self._opened = opened
        self._paused: deque[str] = deque(maxlen=_MOST_TEXTS)
        self._changed = time.monotonic()

    def replaced(self, text: str) -> None:
        """Note that a change has just ended this text."""
        stood, self._changed = time.monotonic() - self._changed, time.monotonic()
        if stood >= _PAUSE_SECONDS and text is not self._opened:
            self._paused.appendleft(text)
            while sum(map(len, self._paused)) > _MOST_CHARACTERS:
                self._paused.pop()

    @property
    def newest_first(self) -> list[str]:
        return [*self._paused, self._opened]
