"""What the reports of both papers are made of."""

from typing import Any

from shift_harness.metrics.bootstrap import Tally
from shift_harness.metrics.metric import Pair
from shift_harness.runs.log import Sample


def pair_of(sample: Sample) -> Pair:
    shown = tuple(example["summary"] for example in sample.examples)
    return Pair(sample.output, sample.reference, sample.language, shown)


def scores_of(tally: Tally) -> dict[str, Any]:
    estimates = {name: tally.estimate(name) for name in tally.metrics}
    return {
        "scores": {name: estimate.value for name, estimate in estimates.items()},
        "intervals": {name: estimate.interval for name, estimate in estimates.items()},
    }


def signature_of(settings: dict[str, Any]) -> str:
    return "|".join(f"{name}:{value}" for name, value in settings.items())


def section_of(sample: Sample) -> str:
    """Name the table that a sample counts in."""
    if "dataset" not in sample.details:
        return sample.task
    return f"{sample.task} ({sample.details['dataset']}) with {sample.details['model']}"
