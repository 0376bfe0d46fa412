"""`eval` and `report`."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from docshift.cli.output import Output, shown
from docshift.errors import SettingsError
from docshift.extras import require_torch
from docshift.models.choice import choose_model
from docshift.models.download import locate
from shift_harness.cli.common import among, ready, run_for
from shift_harness.cli.corpora import load
from shift_harness.domains.experiment import Experiment
from shift_harness.domains.methods import METHODS, QUICK
from shift_harness.domains.prompts import TASKS
from shift_harness.domains.protocol import PRESETS, Protocol
from shift_harness.inputs import DataError
from shift_harness.report import domains, structure
from shift_harness.report.page import render_page
from shift_harness.report.terminal import tables
from shift_harness.runs.log import Run
from shift_harness.runs.schedule import scheduling


def chosen_protocol(preset: str, steps: int | None, **given: Any) -> Protocol:
    protocol = replace(PRESETS[preset], **{name: v for name, v in given.items() if v is not None})
    return replace(protocol, plan=protocol.plan.scaled(steps)) if steps else protocol


def run_experiment(
    output: Output,
    protocol: Protocol,
    corpora: list[str] | None,
    tasks: list[str] | None,
    methods: list[str] | None,
    model: tuple[str | None, str | None],  # its name and its endpoint
    out: Path | None,
    ray: str | None,
    as_json: bool,
) -> None:
    tasks = among("task", tasks or TASKS, TASKS)
    methods = among("method", methods or QUICK, METHODS, lambda name: METHODS[name].group)
    trained = [name for name in methods if METHODS[name].group == "trained"]
    if trained:
        require_torch(f"the method `{trained[0]}`")
    with scheduling(ray) as scheduler:
        if scheduler.gpus:
            os.environ.setdefault("DOCSHIFT_DEVICE", "cuda")
        choice = choose_model(*model)
        if model[0] and not choice.endpoint:
            protocol = replace(protocol, plan=replace(protocol.plan, model=choice.model))
        if trained:
            locate(protocol.plan.model, output.downloading)
        experiment = Experiment(load(output, corpora), protocol, choice, tasks, methods)
        experiment.choice = ready(choice, output)  # Download only once the corpus is valid.
        run = run_for(output, out, protocol.granularity, experiment.settings())
        experiment.run(run, output.counter("Samples"), scheduler)
    publish(output, run, as_json)


def publish(output: Output, run: Run, as_json: bool) -> None:
    settings, samples = run.settings(), run.samples()
    if "audit" in settings:
        raise SettingsError(f"{run.folder}: holds an audit; use `shift-harness audit report`")
    if not samples:
        raise DataError(f"{run.folder}: no sample is finished yet")
    paper = domains if "granularity" in settings else structure
    scored, page = paper.results(settings, samples), run.folder / "report.html"
    (run.folder / "results.json").write_text(json.dumps(scored, indent=2))
    page.write_text(render_page(scored, samples), "utf-8", "replace")
    for row in scored["rows"] if as_json else ():
        output.record(row)
    for table in () if as_json else tables(scored):
        output.show(table)
    for note in scored["notes"]:
        output.note(note)
    output.note(f"Plots, signatures and samples: {shown(page.resolve())}")
