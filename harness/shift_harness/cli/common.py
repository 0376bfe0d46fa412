"""What the commands that start a run have in common."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from docshift.cache import digest
from docshift.cli.output import Output
from docshift.errors import SettingsError
from docshift.models.choice import ModelChoice
from docshift.models.process.client import connect
from shift_harness.runs.log import Run


def run_for(output: Output, out: Path | None, name: str, settings: dict[str, Any]) -> Run:
    run = Run(out or Path("shift-runs", f"{name}-{digest(json.dumps(settings))[:8]}"))
    output.note(f"Logging to {run.folder}. If this is stopped, the same command resumes it.")
    return run


def ready(choice: ModelChoice, output: Output) -> ModelChoice:
    """Download the model, or learn which one an endpoint means."""
    model = connect(choice, output.downloading)
    return replace(choice, model=model.model_name()) if hasattr(model, "model_name") else choice


def among(
    what: str,
    given: Iterable[str],
    known: Iterable[str],
    group_of: Callable[[str], str] = lambda _: "all",
) -> list[str]:
    names = {name.strip().lower() for each in given for name in each.split(",")}
    choices = dict.fromkeys([*known, *map(group_of, known)])
    if unknown := names - set(choices):
        raise SettingsError(f"no {what} `{min(unknown)}`; choose among {', '.join(choices)}")
    return [name for name in known if name in names or group_of(name) in names]
