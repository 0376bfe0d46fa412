"""What a metric is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

Counts = Sequence[float]


@dataclass(frozen=True)
class Pair:
    """An output, and the reference that it is scored against."""

    output: str
    reference: str
    language: str = ""
    examples: tuple[str, ...] = ()  # the summaries that the prompt showed


@dataclass(frozen=True)
class Metric:
    """Counts add up over samples, and their sum gives the score, from 0 to 100."""

    count: Callable[[Pair], Counts]
    score: Callable[[Counts], float]
    signature: str


def mean(value: Callable[[Pair], float], signature: str) -> Metric:
    return Metric(lambda pair: (value(pair), 1), lambda sums: ratio(*sums), signature)


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
