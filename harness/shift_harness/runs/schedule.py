"""Run an experiment's cells here, or on a Ray cluster."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import Any, TypeVar

from docshift.errors import DocshiftError, describe
from shift_harness.inputs import require

Shared = TypeVar("Shared")
Cell = TypeVar("Cell")
Result = TypeVar("Result")
Work = Callable[[Shared, Cell], Iterable[Result]]

_RETRIES = 3  # of a cell whose worker or node died


@dataclass(frozen=True)
class Scheduler:
    ray: Any = None  # The module, once it is connected. Without it, cells run here.
    gpus: bool = False

    def run(
        self, work: Work[Shared, Cell, Result], shared: Shared, cells: Sequence[Cell]
    ) -> Iterator[Result]:
        """Give each result once it is finished. On a cluster, that is when its whole cell is."""
        if self.ray is None:
            yield from (result for cell in cells for result in work(shared, cell))
            return
        # Ray would otherwise end a GPU's worker, and the model with it, after every cell.
        task = self.ray.remote(num_gpus=int(self.gpus), max_calls=0, max_retries=_RETRIES)(_listed)
        stored = self.ray.put(shared)
        pending = [task.remote(work, stored, cell) for cell in cells]
        while pending:
            (done,), pending = self.ray.wait(pending)
            yield from self.ray.get(done)


@contextmanager
def scheduling(address: str | None) -> Iterator[Scheduler]:
    if not address:
        yield Scheduler()
        return
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    ray = require("ray", "ray")
    with redirect_stdout(sys.stderr):  # Ray prints status messages about its workers.
        try:
            ray.init(address, log_to_driver=False, logging_level="ERROR")
        except (OSError, ValueError, RuntimeError) as error:
            raise DocshiftError(f"no Ray cluster at {address}: {describe(error)}") from error
        try:
            yield Scheduler(ray, ray.cluster_resources().get("GPU", 0) > 0)
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", None) or error
            raise DocshiftError(f"on the cluster: {describe(cause)}") from error
        finally:
            ray.shutdown()


def _listed(work: Work[Shared, Cell, Result], shared: Shared, cell: Cell) -> list[Result]:
    return list(work(shared, cell))
