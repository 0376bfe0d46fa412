"""Lower this process's CPU priority, so that the user's other programs stay responsive."""

import os
from contextlib import suppress

import psutil

LOWEST = 15


def lower_priority(niceness: int) -> None:
    """Threads that start after this inherit it."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # or torch's threads spin while they wait
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", niceness))
