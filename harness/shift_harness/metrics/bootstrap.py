"""Scores with confidence intervals, and paired comparisons, by resampling whole clusters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from shift_harness.metrics.metric import Metric, Pair

RESAMPLES = 1000
Interval = tuple[float, float] | None  # There is none for a single cluster.


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: Interval
    p: float | None = None  # of a difference: the two-sided chance that its sign is wrong


class Tally:
    """The counts of some samples, each of which belongs to a cluster."""

    def __init__(
        self, metrics: Mapping[str, Metric], samples: Mapping[str, Sequence[Pair]]
    ) -> None:
        self.metrics = metrics
        self.clusters = sorted(samples)
        self.scores = cache(self._scores)
        self._sums: dict[Any, np.ndarray] = {
            count: np.array(
                [np.sum([count(p) for p in samples[name]], 0, float) for name in self.clusters]
            )
            for count in {metric.count for metric in metrics.values()}
        }

    @property
    def signature(self) -> str:
        parts = [f"{name}:{m.signature}" for name, m in self.metrics.items() if m.signature]
        return "|".join([*parts, f"ci:95,bootstrap-{RESAMPLES},clusters-{len(self.clusters)}"])

    def _scores(self, name: str) -> np.ndarray:
        """Give the score, then that of each resample. Tallies with equal clusters draw alike."""
        size, metric = len(self.clusters), self.metrics[name]
        chance = np.random.default_rng(0)
        draws = (
            np.bincount(chance.integers(size, size=size), None, size) for _ in range(RESAMPLES)
        )
        sums = self._sums[metric.count]
        return np.array([metric.score((w @ sums).tolist()) for w in (np.ones(size), *draws)])

    def estimate(self, name: str) -> Estimate:
        scores = self.scores(name)
        return Estimate(float(scores[0]), _interval(scores, len(self.clusters)))


def paired(difference: Callable[..., np.ndarray], *scored: tuple[Tally, str]) -> Estimate:
    """Estimate a function of several scores, whose tallies must have the same clusters."""
    values = difference(*(tally.scores(name) for tally, name in scored))
    if (interval := _interval(values, len(scored[0][0].clusters))) is None:
        return Estimate(float(values[0]), None)
    fewer = min((values[1:] <= 0).sum(), (values[1:] >= 0).sum())
    return Estimate(float(values[0]), interval, min(1.0, float(2 * (fewer + 1) / (RESAMPLES + 1))))


def _interval(values: np.ndarray, clusters: int) -> Interval:
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return (float(low), float(high)) if clusters > 1 else None
