"""The second paper's data, runs and verdicts."""

import json
from dataclasses import replace
from itertools import combinations

import pytest
from made_up import codesearchnet_row, jsonl

import tiny_models
from docshift.errors import DocshiftError
from docshift.models.choice import ModelChoice
from shift_harness.report.page import render_page
from shift_harness.report.structure import results
from shift_harness.runs.log import Run, Sample
from shift_harness.runs.schedule import Scheduler
from shift_harness.structure.arm_model import ArmModel
from shift_harness.structure.arms import EXPERIMENTS, arms_of
from shift_harness.structure.datasets import load_datasets
from shift_harness.structure.experiment import Experiment
from shift_harness.structure.files import Item
from shift_harness.structure.protocol import PRESETS
from support import make_tree, records, run_harness


def load(task, folder, preset="paper"):
    return load_datasets(PRESETS[preset][task], [str(folder)], [], lambda *_: None)


def defects(numbers):
    calls = ("free(p)", "check(p)")
    rows = ({"func": f"int f{n}(int p) {{ {calls[n % 2]}; }}", "target": n % 2} for n in numbers)
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_a_published_split_is_kept_however_its_files_were_saved(tmp_path):
    files = {"train.jsonl": defects(range(8)), "test.jsonl": defects(range(8, 12))}
    saved = {
        name.upper(): f"\ufeff\n{text}\n".replace("\n", "\r\n").replace("func", "Func").encode()
        for name, text in files.items()
    }
    clean = load("defect", make_tree(tmp_path / "clean", files))
    assert load("defect", make_tree(tmp_path / "saved", saved)) == clean
    assert (len(clean["c"].train), len(clean["c"].test), clean["c"].published) == (8, 4, True)


@pytest.mark.parametrize(
    ("task", "files", "cause"),
    [
        ("defect", {"notes.md": ""}, "has no train, valid or test file"),
        ("defect", {"test.jsonl": "\n"}, "empty"),
        ("defect", {"test.jsonl": '{"func": "", "target": 2}'}, "test.jsonl:1: the label"),
        ("defect", {"test.jsonl": b'\n{"target": 1}'}, "test.jsonl:2: has no `func`"),
        ("defect", {"test.jsonl": defects([1])}, "too little data"),
        ("clone", {"test.txt": "1 2 0"}, "has no data.jsonl"),
        ("clone", {"data.jsonl": '{"idx": 1, "func": ""}', "test.txt": "1 2 0"}, "no function 2"),
        ("translate", {"test.java-cs.txt.java": "a"}, "has no test.java-cs.txt.cs"),
        ("translate", {"test.java-cs.txt.java": "a", "test.java-cs.txt.cs": "a\nb"}, "has 2"),
        ("summarize", {"test.jsonl": "{"}, "test.jsonl:1: not JSON"),
    ],
)
def test_bad_data_is_named_with_what_was_expected(tmp_path, task, files, cause):
    with pytest.raises(DocshiftError, match=f"{cause}.*{task} expects .*CodeXGLUE"):
        load(task, make_tree(tmp_path, files))


def test_translations_keep_their_published_split_in_both_directions(tmp_path):
    files = {
        f"{partition}.java-cs.txt.{end}": "".join(f"int {name}{n}() {{}}\n" for n in range(size))
        for partition, size in (("train", 7), ("valid", 2), ("test", 3))
        for end, name in (("java", partition), ("cs", partition.title()))
    }
    found = load("translate", make_tree(tmp_path, files))
    for data in found.values():
        assert (len(data.train), len(data.valid), len(data.test)) == (7, 2, 3)
    pairs = {way: {(*item.codes, item.target) for item in found[way].test} for way in found}
    assert ("int test0() {}", "int Test0() {}") in pairs["java-c_sharp"]
    assert ("int Test0() {}", "int test0() {}") in pairs["c_sharp-java"]


def test_no_clone_is_on_both_sides_of_our_own_split(tmp_path):
    functions = [{"func": f"int f() {{ return {n}; }}", "idx": str(n)} for n in range(90)]
    jsonl(tmp_path / "data.jsonl", functions)
    lines = (f"{a}\t{b}\t{(a + b) % 2}\n" for a, b in combinations(range(90), 2))
    (pairs,) = load("clone", make_tree(tmp_path, {"test_sampled.txt": "".join(lines)})).values()
    seen = {code for item in pairs.train + pairs.valid for code in item.codes}
    assert seen.isdisjoint(code for item in pairs.test for code in item.codes)
    assert len(pairs.test) > 300 and not pairs.published


def test_no_file_of_summaries_is_on_both_sides_of_our_own_split(tmp_path):
    for partition, first in (("valid", 0), ("test", 100)):
        rows = (codesearchnet_row(first + n, f"org{n % 20}/r", "lib", partition) for n in range(80))
        jsonl(tmp_path / f"{partition}.jsonl", rows)
    (ruby,) = load("summarize", tmp_path).values()
    assert ruby.train and ruby.test
    assert {item.cluster for item in ruby.train}.isdisjoint(item.cluster for item in ruby.test)


@pytest.fixture(scope="module", params=["bert", "t5", "qwen"])
def backbone(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    return getattr(tiny_models, request.param)(
        folder, **{"width": 32} if request.param == "qwen" else {}
    )


@pytest.mark.parametrize(
    ("task", "targets"), [("clone", "01"), ("defect", "01"), ("translate", ["go on", "stop it"])]
)
def test_every_architecture_learns_every_kind_of_task(backbone, task, targets, tmp_path):
    protocol = replace(
        PRESETS["paper"][task],
        epochs=60,
        learning_rate=1e-2,
        target_tokens=4,
        dropout=False,
        checks=1,
    )
    codes = [("int a() {}",), ("while (true) free(b);",)]
    if task == "clone":
        codes = [codes[0] + codes[1], codes[0] * 2]
    items = [Item("", "java", code, said, "") for code, said in zip(codes, targets, strict=True)]
    model = ArmModel(protocol, ModelChoice("", "cpu"), backbone, 0)
    model.train(items * (protocol.batch // 2), 0, items, tmp_path / "model")
    assert model.outputs(items) == list(targets)


def test_a_run_swaps_only_training_data_and_resumes_alike(tmp_path, monkeypatch):
    protocol = replace(PRESETS["quick"]["defect"], learning_rate=1e-2, epochs=3)
    data = load("defect", make_tree(tmp_path, {"test.jsonl": defects(range(60))}), "quick")
    choices = [ModelChoice(str(tiny_models.bert(tmp_path / "bert")), "cpu")]
    experiment = Experiment(protocol, data, choices, arms_of(protocol, EXPERIMENTS, [30], [20]))
    swapped = set()
    monkeypatch.setattr("shift_harness.structure.arm_model.swap", lambda c, *_: swapped.add(c) or c)
    run = Run(tmp_path / "run")
    experiment.run(run, lambda *_: None, Scheduler())
    assert swapped == {item.codes[0] for item in data["c"].train}
    whole, log = run.samples(), run.folder / "samples.jsonl"
    log.write_bytes(log.read_bytes()[: log.read_bytes().index(b"recover-random") + 900])
    assert results(run.settings(), run.samples())["rows"][-1]["method"] == "recover-exemplars"
    experiment.run(run, lambda *_: None, Scheduler())
    assert run.samples() == whole
    report = results(run.settings(), whole)
    assert [row["method"] for row in report["rows"]] == [
        "majority",
        "clean",
        "swap-30",
        "swap-100",
        "recover-exemplars",
        "recover-random",
        "recover-length",
        "exemplars-20",
        "random-20",
        "length-20",
        "raw-ast-20",
    ]
    assert "not comparable with published" in render_page(report, whole)


def samples_of(size=1, **accuracies):
    """Make up a model's samples, where each arm is right so often in each of its trials."""
    for name, trials in accuracies.items():
        for trial, share in enumerate(trials):
            details = {"model": f"m{size}", "architecture": "encoder", "parameters": size}
            details |= {"dataset": "c", "trial": trial, "trained_on": 1, "exemplars": None}
            for n in range(400):
                arm, output = name.replace("_", "-"), str(int(n < 4 * share))
                yield Sample(
                    "", "defect", arm, str(n), "", "", "c", "", "1", output, details=details
                )


def scored(samples):
    return results({"task": "defect", "split": "own", "recover_from": 100}, list(samples))


def verdicts(**accuracies):
    found = scored(samples_of(**accuracies))
    return [each["verdict"] for each in found["findings"]], found["notes"]


def test_backbones_are_compared_by_size():
    common = {"majority": [50], "clean": [90, 90], "random_10": [60, 60]}
    small, large = (samples_of(n, **common, exemplars_10=[60 + n] * 2) for n in (2, 12))
    finding = scored([*large, *small])["findings"][-1]
    assert "with m12" in finding["claim"]
    assert (finding["value"], finding["verdict"]) == (pytest.approx(10), "reproduced")


def test_verdicts_need_a_model_that_learnt_and_trials_that_agree():
    decided = ["reproduced", "not reproduced"]
    assert verdicts(majority=[50], clean=[80, 80], swap_100=[60, 62])[0] == decided
    assert verdicts(majority=[50], clean=[80, 80], swap_100=[50, 85])[0] == ["undecided"] * 2
    found, notes = verdicts(majority=[80], clean=[80, 80], swap_100=[60, 62])
    assert found == ["undecided"] * 2 and "not clearly beaten the majority class" in notes[-1]


def test_the_command_trains_a_real_model_past_the_majority_class(tmp_path):
    make_tree(tmp_path, {"data/test.jsonl": defects(range(200))})
    options = "--task defect --data data --trials 1 --rate 100 --json"
    model = "sentence-transformers/all-MiniLM-L6-v2"
    done = run_harness("perturb", *options.split(), "--model", model, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    scores = {row["method"]: row["scores"]["accuracy"] for row in records(done.stdout)}
    assert scores["clean"] > 90 > scores["majority"] and "recover-exemplars" in scores
    (folder,) = (tmp_path / "shift-runs").iterdir()
    assert run_harness("report", folder, "--json").stdout == done.stdout
