"""Scores with confidence intervals, and paired comparisons, by resampling whole clusters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from shift_harness.metrics.metric import Metric, Pair

RESAMPLES = 1000
_MIN_CLUSTERS = 5  # With fewer, a bootstrap's interval is too narrow to support a verdict.
Interval = tuple[float, float] | None  # There is none for a single cluster.


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: Interval
    p: float | None = None  # of a difference: the two-sided probability that its sign is wrong


class Tally:
    """Each metric's counts, summed for each cluster of samples."""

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
        """Give the score, then that of each resample. Equal clusters are resampled alike."""
        metric = self.metrics[name]
        sums = _draws(len(self.clusters)) @ self._sums[metric.count]
        return np.array(list(map(metric.score, sums.tolist())))

    def estimate(self, name: str) -> Estimate:
        scores = self.scores(name)
        return Estimate(float(scores[0]), _interval(scores, len(self.clusters)))


class Trials(Tally):
    """The mean of several trials on the same clusters. A resample draws the trials again too."""

    def __init__(self, tallies: Sequence[Tally]) -> None:
        self.metrics, self.clusters = tallies[0].metrics, tallies[0].clusters
        self.scores, self.tallies = cache(self._scores), tallies

    def _scores(self, name: str) -> np.ndarray:
        size = len(self.tallies)
        weights = np.random.default_rng(1).multinomial(size, [1 / size] * size, RESAMPLES + 1)
        weights[0] = 1
        return np.asarray((weights.T * [tally.scores(name) for tally in self.tallies]).mean(0))


def verdict(estimate: Estimate, clusters: int, low: float, high: float) -> str:
    """Say whether an estimate lies between two bounds, outside them, or cannot be placed."""
    known = estimate.interval if clusters >= _MIN_CLUSTERS else None
    least, most = known or (-np.inf, np.inf)
    if low < least and most < high:
        return "reproduced"
    return "not reproduced" if most < low or least > high else "undecided"


def paired(difference: Callable[..., np.ndarray], *scored: tuple[Tally, str]) -> Estimate:
    """Estimate a function of several scores, whose tallies must have the same clusters."""
    values = difference(*(tally.scores(name) for tally, name in scored))
    if (interval := _interval(values, len(scored[0][0].clusters))) is None:
        return Estimate(float(values[0]), None)
    fewer = min((values[1:] <= 0).sum(), (values[1:] >= 0).sum())
    return Estimate(float(values[0]), interval, min(1.0, float(2 * (fewer + 1) / (RESAMPLES + 1))))


@lru_cache(maxsize=2)
def _draws(size: int) -> np.ndarray:
    """Count each cluster once, and then as often as each resample draws it."""
    rng = np.random.default_rng(0)
    draws = (np.bincount(rng.integers(size, size=size), None, size) for _ in range(RESAMPLES))
    return np.array([np.ones(size), *draws])


def _interval(values: np.ndarray, clusters: int) -> Interval:
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return (float(low), float(high)) if clusters > 1 else None
