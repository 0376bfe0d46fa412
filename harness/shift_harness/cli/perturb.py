"""`perturb`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from docshift.cli.output import Output
from docshift.errors import SettingsError
from docshift.extras import require_torch
from docshift.models.choice import choose_model, training_device
from docshift.models.download import locate
from shift_harness.cli.common import among, run_for
from shift_harness.cli.evaluate import publish
from shift_harness.runs.answers import short_name
from shift_harness.runs.schedule import scheduling
from shift_harness.structure.arms import EXPERIMENTS, arms_of
from shift_harness.structure.datasets import load_datasets
from shift_harness.structure.experiment import Experiment
from shift_harness.structure.protocol import Protocol


def run_perturbation(
    output: Output,
    protocol: Protocol,
    data: Sequence[str],
    languages: Sequence[str],
    experiments: Sequence[str],
    rates: Sequence[float],
    shares: Sequence[float],
    models: Sequence[str],
    out: Path | None,
    ray: str | None,
    as_json: bool,
) -> None:
    require_torch("`shift-harness perturb`")
    arms = arms_of(protocol, among("experiment", experiments, EXPERIMENTS), rates, shares)
    wanted = [name.strip().lower() for each in languages for name in each.split(",")]
    datasets = load_datasets(protocol, data, wanted, output.counter("Mining packages"))
    os.environ.pop("DOCSHIFT_ENDPOINT", None)  # Training is always local.
    with scheduling(ray) as scheduler:
        device = "cuda" if scheduler.gpus else training_device()
        choices = list(dict.fromkeys(replace(choose_model(m), device=device) for m in models))
        if len({short_name(choice.model) for choice in choices}) < len(choices):
            raise SettingsError("two models' folders have the same name; rename one")
        for choice in choices:
            locate(choice.model, output.downloading)
        experiment = Experiment(protocol, datasets, choices, arms)
        run = run_for(output, out, protocol.task, experiment.settings)
        experiment.run(run, output.counter("Arms"), scheduler)
    publish(output, run, as_json)
