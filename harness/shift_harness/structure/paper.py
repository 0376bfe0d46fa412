"""What Sun et al. report, and their findings."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shift_harness.structure.arms import ABLATION_SHARE

_COLUMNS = ("clone", "defect", "java-c_sharp", "c_sharp-java", "summarize")
_LANGUAGES = ("ruby", "javascript", "go", "python", "java", "php")
# F1, accuracy and BLEU, from tables I to V. A row ends in the mean over summarization's languages,
# or in each of them. The paper does not say at which rate its perturbed figures are. CodeT5's
# clone figure at 20% is left out, since it contradicts the difference printed beside it.
_TABLES: dict[str, dict[str, str]] = {
    "GraphCodeBERT": {
        "clean": "95.00 62.88 80.58 72.64 18.13",
        "swap-100": "94.75 61.86 62.75 55.33 17.59",
        "recover-random": "94.38 60.91 62.97 57.64 17.44",
        "recover-exemplars": "94.36 62.31 70.10 59.15 17.66",
        "random-10": "91.28 58.75 79.81 75.00 11.99 15.06 18.43 19.15 18.57 25.22",
        "exemplars-10": "91.96 59.22 80.19 75.29 11.90 15.23 18.53 19.18 18.86 25.41",
        "random-20": "94.17 60.32 79.97 75.14 12.07 14.82 18.45 19.04 18.73 25.11",
        "exemplars-20": "94.29 60.67 80.20 74.85 11.87 15.56 18.66 19.19 18.66 25.35",
    },
    "PLBART": {
        "clean": "93.60 63.16 83.02 78.35 18.32",
        "swap-100": "93.99 62.48 76.60 73.31 17.84",
        "recover-random": "93.29 61.16 78.91 76.17 17.68",
        "recover-exemplars": "94.10 62.78 79.91 76.54 17.94",
        "random-10": "91.93 60.43 82.28 78.51 13.01 15.66 18.60 19.52 18.89 23.83",
        "exemplars-10": "92.62 60.54 82.72 78.88 13.47 16.57 19.03 19.55 19.09 23.90",
        "random-20": "94.01 60.96 81.91 78.17 13.12 15.33 18.83 19.45 18.83 23.45",
        "exemplars-20": "94.15 61.10 82.91 78.80 13.42 15.96 18.87 19.49 19.28 23.75",
    },
    "CodeT5": {
        "clean": "95.00 65.78 84.03 79.87 19.55",
        "swap-100": "95.16 63.03 79.71 75.33 19.17",
        "recover-random": "95.46 60.11 80.11 74.34 19.04",
        "recover-exemplars": "95.18 63.20 81.49 76.98 19.23",
        "random-10": "91.62 60.58 83.79 78.35 15.22 15.12 19.06 19.20 19.32 24.95",
        "exemplars-10": "92.51 60.63 84.40 79.17 15.48 16.22 19.57 19.96 20.38 26.09",
        "random-20": "95.13 61.04 84.01 78.34 15.23 16.01 19.44 19.91 20.38 25.51",
        "exemplars-20": "- 61.12 84.33 80.10 15.60 16.08 19.45 19.82 20.42 26.14",
    },
    "UniXcoder": {
        "clean": "91.36 62.34 78.95 74.22 19.23",
        "swap-100": "89.77 60.94 72.17 67.11 18.71",
        "recover-random": "89.40 59.88 72.92 67.19 18.88",
        "recover-exemplars": "90.37 61.15 73.40 67.77 19.10",
        "random-10": "87.26 59.11 78.09 74.67 14.59 16.12 18.71 19.62 20.31 25.84",
        "exemplars-10": "87.37 59.40 78.79 74.78 14.81 16.14 18.82 19.73 20.49 25.92",
        "random-20": "88.58 59.35 78.12 77.23 14.95 15.70 18.79 19.57 19.71 24.91",
        "exemplars-20": "88.79 59.48 78.97 77.30 14.99 16.05 18.84 19.77 20.14 25.80",
    },
    "CodeGen": {  # Translation is the mean of both directions.
        "clean": "- - 80.46 80.46 20.57",
        "exemplars-10": "- - 77.07 77.07 19.95",
        "exemplars-20": "- - 80.07 80.07 20.35",
        "exemplars-30": "- - 80.89 80.89 20.76",
    },
}
_ALIKE = {"encoder": "GraphCodeBERT", "encoder-decoder": "CodeT5", "causal": "CodeGen"}


def backbone(model: str, architecture: str) -> str:
    """Name the paper's model that one is, or stands in for."""
    return next((name for name in _TABLES if name.lower() in model.lower()), _ALIKE[architecture])


def figure(model: str, task: str, dataset: str, arm: str) -> float | None:
    if not (row := _TABLES[model].get(arm, "").split()):
        return None
    if task != "summarize":
        text = row[_COLUMNS.index(dataset if task == "translate" else task)]
        return None if text == "-" else float(text)
    each = list(map(float, row[4:]))
    if dataset in _LANGUAGES and len(each) > 1:
        return each[_LANGUAGES.index(dataset)]
    return round(sum(each) / len(each), 2) if dataset == "all" else None


@dataclass(frozen=True)
class Finding:
    """A claim that one arm's score less another's lies between two bounds."""

    claim: str
    above: str
    below: str
    low: float = 0
    high: float = math.inf


def findings(task: str, arms: Sequence[str], recover_from: float) -> Iterator[Finding]:
    for arm in (arm for arm in arms if arm.startswith("swap-")):
        swapping = f"Swapping {arm.removeprefix('swap-')}% of identifiers costs"
        if task != "clone":
            yield Finding(f"{swapping} something", "clean", arm)
        if task != "translate":
            yield Finding(f"{swapping} under 3 points", "clean", arm, -math.inf, 3)
    best = "recover-exemplars"
    yield Finding("10% of clean exemplars win some of it back", best, f"swap-{recover_from:g}")
    yield Finding("They win back more than a random 10%", best, "recover-random")
    yield Finding("They win back more than a length-matched 10%", best, "recover-length")
    for arm in (arm for arm in arms if arm.startswith("exemplars-")):
        share = arm.removeprefix("exemplars-")
        yield Finding(f"{share}% as exemplars beats a random {share}%", arm, f"random-{share}")
        yield Finding(f"{share}% as exemplars beats a length-matched one", arm, f"length-{share}")
        if float(share) >= ABLATION_SHARE:  # We take the paper's "nearly" to mean 2 points.
            yield Finding(f"{share}% as exemplars nearly matches all data", arm, "clean", -2)
    ours, raw = (f"{choice}-{ABLATION_SHARE}" for choice in ("exemplars", "raw-ast"))
    yield Finding("The U-AST chooses better than the raw AST", ours, raw)
