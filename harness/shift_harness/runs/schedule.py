"""Run an experiment's cells here, or on a Ray cluster."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from docshift.errors import DocshiftError, describe
from shift_harness.inputs import require
from shift_harness.runs.log import Sample

Shared = TypeVar("Shared")
Cell = TypeVar("Cell")

_RETRIES = 3  # of a cell whose worker or node died


def run_cells(
    work: Callable[[Shared, Cell], Iterable[Sample]],
    shared: Shared,
    cells: Sequence[Cell],
    address: str | None = None,
) -> Iterator[Sample]:
    """Give each sample once it is finished. On a cluster, that is when its whole cell is."""
    if address and cells:
        yield from _on_ray(work, shared, cells, address)
    else:
        for cell in cells:
            yield from work(shared, cell)


def _on_ray(
    work: Callable[[Shared, Cell], Iterable[Sample]],
    shared: Shared,
    cells: Sequence[Cell],
    address: str,
) -> Iterator[Sample]:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    ray = require("ray", "ray")
    try:
        ray.init(address, log_to_driver=False, logging_level="ERROR")
    except (OSError, ValueError, RuntimeError) as error:
        raise DocshiftError(f"no Ray cluster at {address}: {describe(error)}") from error
    try:
        gpus = int(ray.cluster_resources().get("GPU", 0) > 0)
        task = ray.remote(num_gpus=gpus, max_retries=_RETRIES)(_listed)
        stored = ray.put(shared)
        pending = [task.remote(work, stored, cell) for cell in cells]
        while pending:
            (done,), pending = ray.wait(pending)
            yield from ray.get(done)
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", None) or error
        raise DocshiftError(f"on the cluster: {describe(cause)}") from error
    finally:
        ray.shutdown()


def _listed(
    work: Callable[[Shared, Cell], Iterable[Sample]], shared: Shared, cell: Cell
) -> list[Sample]:
    return list(work(shared, cell))
