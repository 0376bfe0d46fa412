"""What a contestant's timed work amounts to, and the rows that compare contestants."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from docshift.models.interface import Usage

Row = dict[str, Any]


@dataclass
class Timing:
    """One contestant's part of the benchmark."""

    seconds: list[float]  # for each doc, or for the one run
    # Totals. `read` counts prompt tokens that were not cached, and `prompt` stands in for it where
    # that is not reported. `written` is in the docs, and `generated` is by Docshift's own model.
    tokens: dict[str, int] = field(default_factory=dict)

    def at(self, percent: int) -> float:
        return float(np.percentile(self.seconds, percent))

    @property
    def mean_tokens(self) -> dict[str, float]:
        return {name: count / len(self.seconds) for name, count in self.tokens.items()}


def row(measure: str, ours: float, others: dict[str, float], unit: str = "s") -> Row:
    """`ratio` is the best of the others over ours, so more is better."""
    ratio = min(others.values()) / ours if others else None
    return {"measure": measure, "unit": unit, "docshift": ours, "others": others, "ratio": ratio}


def time_row(measure: str, ours: Timing, others: dict[str, Timing], percent: int = 50) -> Row:
    """`tokens` has each contestant's counts: the mean for one doc, or the total for one run."""
    times = {name: timing.at(percent) for name, timing in others.items()}
    tokens = {name: timing.mean_tokens for name, timing in ({"docshift": ours} | others).items()}
    return row(measure, ours.at(percent), times) | {"tokens": tokens}


def share_rows(whole: str, ours: Timing, used: Usage) -> Iterator[Row]:
    parts = {"reading": used.reading_seconds, "writing": used.writing_seconds}
    parts["everything else"] = sum(ours.seconds) - sum(parts.values())
    for name, seconds in parts.items():
        yield row(f"share of {whole}: {name}", 100 * seconds / sum(ours.seconds), {}, "%")


def described(value: float, unit: str, tokens: dict[str, float]) -> str:
    """Give a figure as in "1.25 s (310 read, 42 written)"."""
    names = {"prompt": "in the prompt, cached or not"}
    counts = ", ".join(f"{count:,.0f} {names.get(name, name)}" for name, count in tokens.items())
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"{figure} {unit}" + (f" ({counts})" if counts else "")
