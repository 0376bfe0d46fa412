"""What Arakelyan et al. report for Codex, and their findings that need no training."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shift_harness.corpus.record import GRANULARITIES

# BLEU for summaries and CodeBLEU for code, by org, repo and folder: tables 2 to 4. The figures for
# retrieval are those of the shared pool less the differences that table 4 gives.
_FIGURES = {
    ("summarize", "instruction"): (1.52, 1.55, 1.61),
    ("summarize", "icl-random"): (6.84, 7.17, 6.73),
    ("summarize", "icl-domain"): (19.00, 20.34, 20.72),
    ("summarize", "icl-retrieved-train"): (21.70, 20.63, 19.06),
    ("summarize", "icl-retrieved-train-8"): (22.30, 21.48, 19.43),
    ("summarize", "icl-shared-pool"): (14.66, 12.68, 12.10),
    ("summarize", "icl-shared-pool-8"): (13.77, 12.96, 12.26),
    ("generate", "instruction"): (5.72, 5.49, 5.77),
    ("generate", "icl-random"): (17.47, 16.82, 16.82),
    ("generate", "icl-domain"): (24.64, 25.73, 23.87),
    ("generate", "icl-retrieved-train"): (27.25, 27.84, 25.60),
    ("generate", "icl-retrieved-train-8"): (27.86, 28.39, 26.48),
    ("generate", "icl-shared-pool"): (20.52, 20.06, 19.39),
    ("generate", "icl-shared-pool-8"): (20.81, 20.23, 19.48),
}
TABLE_1 = {"org": (9737, 195, 8), "repo": (15858, 147, 15), "folder": (25268, 100, 10)}


def figure(task: str, method: str, granularity: str) -> float | None:
    figures = _FIGURES.get((task, method))
    return figures[GRANULARITIES.index(granularity)] if figures else None


@dataclass(frozen=True)
class Finding:
    """A claim that a ratio of scores lies between two bounds."""

    claim: str
    scores: tuple[tuple[str, str], ...]  # each a task and a method
    low: float = 1.0
    high: float = float("inf")
    ratio: Callable[..., np.ndarray] = np.divide


def _for_each_task(claim: str, above: str, below: str, *bounds: float) -> list[Finding]:
    return [
        Finding(f"{claim} ({task})", ((task, above), (task, below)), *bounds)  # type: ignore[arg-type]
        for task in ("summarize", "generate")
    ]


_TRAIN = "icl-retrieved-train"
# The paper's "comparable" and "about the same" are taken to mean within a fifth.
FINDINGS = (
    *_for_each_task("Demonstrations beat an instruction alone", "icl-random", "instruction"),
    *_for_each_task("In-domain demonstrations beat random ones", "icl-domain", "icl-random"),
    Finding(
        "That gain is larger for summaries than for code",
        tuple((t, m) for t in ("summarize", "generate") for m in ("icl-domain", "icl-random")),
        ratio=lambda a, b, c, d: (a / b) / (c / d),
    ),
    *_for_each_task("Retrieving from other domains beats random", _TRAIN, "icl-random"),
    *_for_each_task("It is comparable to in-domain, or better", _TRAIN, "icl-domain", 0.8),
    *_for_each_task("Eight retrieved do about as well as four", f"{_TRAIN}-8", _TRAIN, 0.8, 1.2),
    *_for_each_task("Retrieval for each query beats a shared pool", _TRAIN, "icl-shared-pool"),
)
