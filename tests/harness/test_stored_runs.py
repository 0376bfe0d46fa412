"""Runs as release 0.3.0 wrote them, in `release_0_3/` with the scores that it gave them.

A run records the release and a digest of the code, and no other code may add to it. To show that
nothing else stands in the way, the tests that resume one claim to be that code.
"""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from test_experiment import PROTOCOL, model, run  # noqa: F401 (`model` is a fixture)
from test_perturb import defects, load

import tiny_models
from docshift.errors import SettingsError
from docshift.models.choice import ModelChoice
from shift_harness.domains import experiment as domains
from shift_harness.runs.log import Run
from shift_harness.runs.schedule import Scheduler
from shift_harness.structure import experiment as structure
from shift_harness.structure.arms import arms_of
from shift_harness.structure.protocol import PRESETS
from support import make_tree, records, run_harness

STORED = Path(__file__).with_name("release_0_3")


def interrupted(name, tmp_path, lines):
    """Copy a stored run, and keep only its first samples."""
    folder = shutil.copytree(STORED / name, tmp_path / name)
    log = folder / "samples.jsonl"
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:lines]))
    return Run(folder)


def claim_the_code_of(stored, module, monkeypatch):
    version, code = stored.settings()["docshift"].split("+")
    monkeypatch.setattr(module, "__version__", version)
    monkeypatch.setattr(module, "code_digest", lambda: code)


@pytest.mark.parametrize("name", ["eval", "perturb"])
def test_a_run_is_reported_with_the_same_scores(tmp_path, name):
    done = run_harness("report", shutil.copytree(STORED / name, tmp_path / name), "--json")
    expected = records((STORED / f"{name}-scores.jsonl").read_text())
    for row, stored in zip(records(done.stdout), expected, strict=True):
        assert (row["task"], row["method"]) == (stored["task"], stored["method"])
        assert row["scores"] == pytest.approx(stored["scores"])


@pytest.mark.usefixtures("model")
def test_an_eval_run_differs_only_in_its_code_and_resumes_with_the_same_prompts(
    tmp_path, monkeypatch
):
    stored, methods = interrupted("eval", tmp_path, 2), ["icl-random", "icl-domain"]
    with pytest.raises(SettingsError, match="another docshift; choose"):
        run(stored.folder, replace(PROTOCOL, samples=2), methods)
    claim_the_code_of(stored, domains, monkeypatch)
    resumed = run(stored.folder, replace(PROTOCOL, samples=2), methods)
    assert resumed == [each for each in Run(STORED / "eval").samples() if each.method in methods]


def test_a_perturb_run_resumes(tmp_path, monkeypatch):
    stored = interrupted("perturb", tmp_path, 3)
    claim_the_code_of(stored, structure, monkeypatch)
    monkeypatch.setattr(structure, "revision", lambda _: "tiny")  # The weights are random.
    files = {"train.jsonl": defects(range(8)), "test.jsonl": defects(range(8, 11))}
    data = load("defect", make_tree(tmp_path / "data", files), "quick")
    protocol = replace(PRESETS["quick"]["defect"], trials=1)
    choice = ModelChoice(str(tiny_models.bert(tmp_path / "bert")), "cpu")
    experiment = structure.Experiment(protocol, data, [choice], arms_of(protocol, [], [], []))
    experiment.run(stored, lambda *_: None, Scheduler())
    ours, theirs = (
        [replace(sample, output="") for sample in each.samples()]
        for each in (stored, Run(STORED / "perturb"))
    )
    assert ours == theirs
