"""The harness on a plain install, where torch, transformers and peft cannot be imported."""

import pytest
from made_up import corpus

from shift_harness.corpus.files import write_records
from support import SMALL_MODEL, hide_torch, make_tree, records, run_harness


@pytest.fixture
def folder(tmp_path, own_process, monkeypatch):
    hide_torch(tmp_path / "site", monkeypatch)
    write_records(corpus(), tmp_path / "corpus.jsonl")
    return make_tree(tmp_path, {"a.py": "def f(a):\n    return a\n", "text": "Give a.\n"})


def succeed(command, folder):
    done = run_harness(*command.split(), cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_default_methods_run_and_are_reported(folder):
    sizes = "--granularity repo --threshold 12 --samples 1 --training 4"
    options = f"{sizes} --corpus corpus.jsonl --model {SMALL_MODEL} --out run --json"
    rows = records(succeed(f"eval {options}", folder))
    assert len(rows) == 8 and all("retriever:model" in row["signature"] for row in rows)
    assert records(succeed("report run --json", folder)) == rows


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        ("--help", "perturb"),
        ("score --task summarize --predictions text --references text --json", '"bleu": 100'),
        ("corpus --corpus corpus.jsonl --threshold 12 --json", '"test_large": 2'),
        ("bank --corpus corpus.jsonl --json", '"examples": 36'),
        ("graph a.py:1", "<svg"),
    ],
)
def test_the_commands_that_train_nothing_work(folder, command, printed):
    assert printed in succeed(command, folder)


@pytest.mark.parametrize(
    "command",
    [
        "eval --granularity repo --method trained --corpus absent",
        "eval --granularity repo --method docshift,lora-domain-8 --corpus absent",
        "perturb --task defect --data absent",
        "bench --peer transformers",
    ],
)
def test_the_others_name_the_extra_before_they_read_or_download_anything(folder, command):
    done = run_harness(*command.split(), "--model", folder / "absent", cwd=folder)
    (line,) = done.stderr.splitlines()
    assert done.returncode and "`torch` extra" in line
