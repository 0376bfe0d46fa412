"""The peak memory of some processes together."""

import threading
from contextlib import suppress

import psutil

_SAMPLE_SECONDS = 0.1


class PeakMemory:
    """Samples the sum of their resident sets while its block runs."""

    def __init__(self, *processes: psutil.Process) -> None:
        self.gigabytes = 0.0
        self._processes = processes
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch)

    def __enter__(self) -> "PeakMemory":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        self._sample()
        while not self._done.wait(_SAMPLE_SECONDS):
            self._sample()

    def _sample(self) -> None:
        with suppress(psutil.NoSuchProcess):
            total = sum(process.memory_info().rss for process in self._processes)
            self.gigabytes = max(self.gigabytes, total / 1e9)
