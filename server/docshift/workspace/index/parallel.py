"""Spread work over the machine's cores."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import TypeVar

from docshift.errors import DocshiftError

T = TypeVar("T")
R = TypeVar("R")

_MOST_WORKERS = 8  # More do not help, since one process stores all the results.


def map_on_cores(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Give results in order. Little is queued ahead, so stopping early is quick."""
    workers = min(os.cpu_count() or 1, _MOST_WORKERS, len(items))
    # A worker is started by `python -c`, which would import from the folder that it is run in.
    os.environ["PYTHONSAFEPATH"] = "1"
    ahead: deque[Future[R]] = deque()
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker) as pool:
        try:
            for item in items:
                ahead.append(pool.submit(work, item))
                if len(ahead) > 3 * workers:
                    yield ahead.popleft().result()
            yield from (future.result() for future in ahead)
        except BrokenExecutor as error:
            raise DocshiftError("a worker process was killed; try again") from error


def _start_worker() -> None:
    def leave_with_the_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle.
    gc.set_threshold(100_000)  # Trees make many objects and few cycles.
    threading.Thread(target=leave_with_the_parent, daemon=True).start()
