"""What Arakelyan et al. report, for Codex and for CodeT5, and their findings."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shift_harness.corpus.record import GRANULARITIES
from shift_harness.domains.recipes import STARTS

# BLEU for summaries and CodeBLEU for code, by org, repo and folder: tables 2 to 4. The figures for
# retrieval are those of the shared pool or the combined model, less table 4's differences.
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
    ("summarize", "ft-domain-8"): (13.14, 12.68, 14.39),
    ("summarize", "ft-domain-16"): (16.35, 14.73, 16.06),
    ("summarize", "ft-domain-32"): (17.65, 16.82, 18.31),
    ("summarize", "lora-domain-8"): (15.61, 15.22, 16.57),
    ("summarize", "lora-domain-16"): (18.56, 17.14, 19.07),
    ("summarize", "lora-domain-32"): (20.87, 21.20, 20.93),
    ("summarize", "ft-random-8"): (4.53, 4.35, 3.58),
    ("summarize", "ft-random-16"): (5.47, 4.70, 4.30),
    ("summarize", "ft-random-32"): (6.27, 5.79, 5.02),
    ("summarize", "lora-random-8"): (5.27, 4.70, 3.69),
    ("summarize", "lora-random-16"): (5.53, 5.56, 4.37),
    ("summarize", "lora-random-32"): (6.26, 5.92, 4.92),
    ("summarize", "mtl-retrieved-4"): (23.48, 23.06, 19.12),
    ("summarize", "mtl-retrieved-8"): (23.53, 21.61, 21.05),
    ("summarize", "mtl-retrieved-32"): (19.66, 18.57, 18.13),
    ("summarize", "mtl-combined-4"): (18.74, 18.59, 18.06),
    ("summarize", "mtl-combined-8"): (18.46, 18.58, 17.57),
    ("summarize", "mtl-combined-32"): (17.35, 17.63, 15.57),
    ("generate", "ft-domain-8"): (14.54, 16.15, 14.67),
    ("generate", "ft-domain-16"): (15.34, 17.42, 15.22),
    ("generate", "ft-domain-32"): (16.43, 18.62, 16.13),
    ("generate", "lora-domain-8"): (14.17, 16.23, 14.14),
    ("generate", "lora-domain-16"): (15.30, 17.45, 15.06),
    ("generate", "lora-domain-32"): (16.62, 18.96, 16.36),
    ("generate", "ft-random-8"): (13.39, 14.19, 15.23),
    ("generate", "ft-random-16"): (13.43, 14.14, 14.94),
    ("generate", "ft-random-32"): (14.44, 14.67, 15.15),
    ("generate", "lora-random-8"): (13.76, 14.29, 14.45),
    ("generate", "lora-random-16"): (13.85, 13.74, 14.29),
    ("generate", "lora-random-32"): (14.81, 15.04, 15.37),
    ("generate", "mtl-retrieved-4"): (29.65, 29.42, 28.13),
    ("generate", "mtl-retrieved-8"): (29.86, 29.05, 28.15),
    ("generate", "mtl-retrieved-32"): (29.91, 29.03, 28.02),
    ("generate", "mtl-combined-4"): (29.46, 29.41, 26.60),
    ("generate", "mtl-combined-8"): (29.13, 28.83, 27.23),
    ("generate", "mtl-combined-32"): (26.28, 25.01, 25.14),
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


_TRAIN, _OWN = "icl-retrieved-train", "mtl-retrieved-4"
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
    *(
        finding
        for tuning, name in (("ft", "Fine-tuning"), ("lora", "LoRA"), ("prompt", "Prompt tuning"))
        for finding in _for_each_task(
            f"{name}: in-domain beats random", f"{tuning}-domain-32", f"{tuning}-random-32"
        )
    ),
    *_for_each_task("32 in-domain shots beat 8", "ft-domain-32", "ft-domain-8"),
    *_for_each_task("LoRA keeps up with fine-tuning", "lora-domain-32", "ft-domain-32", 0.8),
    *(
        finding
        for start in STARTS
        for data, name in (("domain-8", "8 in-domain shots"), ("retrieved-4", "retrieval"))
        for finding in _for_each_task(f"{start} gains from {name}", f"{start}-{data}", start)
    ),
    *_for_each_task("Tuning on 4 retrieved is comparable to 8 shots", _OWN, "mtl-domain-8", 0.8),
    *_for_each_task("Tuning on 4 retrieved beats 32", _OWN, "mtl-retrieved-32"),
    _for_each_task("A model for each domain beats a combined one", _OWN, "mtl-combined-4")[0],
    _for_each_task("A combined model does about as well", "mtl-combined-4", _OWN, 0.8, 1.2)[1],
)
