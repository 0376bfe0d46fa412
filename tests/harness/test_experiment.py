"""Every method, on a fake model that records its prompts."""

import json
from dataclasses import replace

import numpy as np
import pytest
from made_up import corpus, record

from docshift.cache import digest
from docshift.errors import SettingsError
from docshift.models.choice import ModelChoice
from docshift.models.interface import Slot
from docshift.models.process.client import Encoder
from shift_harness.corpus.load import load_corpus
from shift_harness.corpus.record import Corpus
from shift_harness.domains.experiment import Experiment
from shift_harness.domains.methods import METHODS
from shift_harness.domains.protocol import PRESETS
from shift_harness.report.domains import results
from shift_harness.report.page import render_page
from shift_harness.runs import answers
from shift_harness.runs.log import Run, Sample
from shift_harness.runs.schedule import Scheduler
from support import make_tree

PROTOCOL = replace(PRESETS["quick"], granularity="repo", threshold=12, samples=4)
CHOICE = ModelChoice("fake", "cpu")
PROMPTED = tuple(name for name, method in METHODS.items() if method.group == "all")


class RecordingModel:
    def __init__(self):
        self.prompts = []
        self.limit = None

    def fill(self, prefix, slots, check):
        if len(self.prompts) == self.limit:
            raise KeyboardInterrupt
        self.prompts.append(prefix + "".join(slot.cue for slot in slots))
        return [
            "\n    return 7\n\n#" if slot.max_tokens > 99 else " Get an entry.\n" for slot in slots
        ]


@pytest.fixture
def model(own_cache, monkeypatch):
    def embed(self, texts, check, background=False):
        rows = (np.random.default_rng(int(digest(text), 16)).normal(size=8) for text in texts)
        return [(row / np.linalg.norm(row)).astype(np.float32).tobytes() for row in rows]

    recording = RecordingModel()
    monkeypatch.setattr(answers, "connect", lambda *_: recording)
    monkeypatch.setattr(Encoder, "embed", embed)
    monkeypatch.setattr(Encoder, "download", lambda *_: None)
    answers.cached_model.cache_clear()
    yield recording
    answers.cached_model.cache_clear()


def run(folder, protocol=PROTOCOL, methods=PROMPTED, source=None):
    tasks = ["summarize", "generate"]
    experiment = Experiment(source or Corpus(corpus()), protocol, CHOICE, tasks, methods)
    experiment.run(Run(folder), lambda *_: None, Scheduler())
    return Run(folder).samples()


def assert_no_leak(samples):
    for sample in samples:
        own = sample.name.rpartition("_")[2]
        secret = f"doc{own}" if sample.task == "summarize" else f"body{own}"
        assert secret in sample.reference
        assert secret not in json.dumps([sample.prompts, sample.output])
        assert sample.prompts or sample.method == "copy-nearest"


@pytest.mark.parametrize("retriever", ["model", "product"])
@pytest.mark.parametrize("signatures", [True, False])
def test_the_answer_cannot_reach_a_prompt(tmp_path, model, retriever, signatures):
    samples = run(tmp_path, replace(PROTOCOL, retriever=retriever, signatures=signatures))
    assert len(samples) == 2 * 4 * (len(PROMPTED) + 1)
    assert_no_leak(samples)


def test_the_answer_cannot_leak_through_a_duplicate_or_an_outer_function(tmp_path, model):
    def source(number):
        own = record(number).name
        inner = f"/** {record(number).doc} */\n  function {own}(a) {{ return body{own[4:]}(a) }}"
        return f"/** Set it all up. */\nfunction outer() {{\n  {inner}\n}}\n"

    files = {f"{n}.js": source(n) for n in range(12)} | {"copy/0.js": source(0)}
    root = make_tree(tmp_path / "project", files)
    found = load_corpus([str(root)])
    found.records = [each for each in found.records if each.name != "outer"]
    samples = run(tmp_path / "run", replace(PROTOCOL, seeds=5), ["docshift"], found)
    assert len(samples) == 40
    assert_no_leak(samples)
    assert {path: (root / path).read_text() for path in files} == files


def test_each_method_draws_from_where_it_should(tmp_path, model):
    repos = {each.name: each.domain("repo") for each in corpus()}
    for sample in run(tmp_path):
        drawn = {repos[example["name"]] for example in sample.examples}
        if sample.method == "instruction":
            assert not drawn
        elif METHODS[sample.method].needs == "training":
            assert drawn == {"other/lib"}
            assert len(sample.examples) == (8 if sample.method.endswith("8") else 4)
        elif "declined" not in sample.details:
            assert drawn == {sample.domain}


def test_orders_shuffle_the_same_demonstrations(tmp_path, model):
    samples = run(tmp_path, replace(PROTOCOL, orders=5, samples=1), ["icl-retrieved"])
    orders = [tuple(e["name"] for e in s.examples) for s in samples if s.task == "summarize"]
    assert len(orders) == 5 and len(set(orders)) > 2
    assert len(set(map(frozenset, orders))) == 1


def test_a_stopped_run_resumes_with_nothing_lost_or_repeated(tmp_path, model):
    model.limit = 11
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "stopped")
    log = tmp_path / "stopped" / "samples.jsonl"
    log.write_bytes(log.read_bytes()[:-30])  # as if killed in the middle of a line
    model.limit = None
    resumed = run(tmp_path / "stopped")
    assert len(log.read_text().splitlines()) == len(resumed)
    assert len(model.prompts) == len(set(model.prompts))
    assert resumed == run(tmp_path / "whole")


def test_a_run_is_not_mixed_with_another_or_with_other_files(tmp_path, model):
    run(tmp_path / "run", methods=["icl-domain"])
    with pytest.raises(SettingsError, match="another seeds"):
        run(tmp_path / "run", replace(PROTOCOL, seeds=2))
    with pytest.raises(SettingsError, match="other files"):
        run(tmp_path)


def test_a_cached_answer_is_for_one_model_prompt_and_sampling(model):
    slot = Slot("b", 5)
    for choice, prefix, each in [
        (CHOICE, "a", slot),
        (CHOICE, "a", slot),
        (CHOICE, "A", slot),
        (CHOICE, "a", replace(slot, seed=0)),
        (replace(CHOICE, model="other"), "a", slot),
    ]:
        answers.CachedModel(choice).fill(prefix, [each])
    assert len(model.prompts) == 4


def made(method, domain, output, task="summarize"):
    fields = (task, method, domain, f"{domain}#1", "f", "python", "code", "a b c d e f", output)
    return Sample(f"{method} {domain}", *fields)


@pytest.mark.parametrize(
    ("domains", "outputs", "verdict"),
    [
        (8, ["a b c d e", "a b c d"], "reproduced"),
        (8, ["a", "a x"], "not reproduced"),
        (8, ["a b c d", "a"], "undecided"),
        (4, ["a b c d e", "a b c d"], "undecided"),
    ],
)
def test_a_finding_gets_a_verdict_only_where_the_interval_allows(domains, outputs, verdict):
    samples = [made("icl-random", str(n), "a b c x") for n in range(domains)]
    samples += [made("icl-domain", str(n), outputs[n % 2]) for n in range(domains)]
    (finding,) = results({"granularity": "org"}, samples)["findings"]
    assert (finding["verdict"], finding["paper"]) == (verdict, pytest.approx(19 / 6.84))


def test_text_on_the_page_stays_text():
    samples = [made("docshift", "<b>", "</pre><script>alert(1)</script>")]
    page = render_page(
        results({"granularity": "org", "model": "m", "device": "d"}, samples), samples
    )
    assert "&lt;script&gt;" in page
    assert "<script" not in page and "<b>" not in page


def test_the_products_docs_are_compared_with_the_real_ones(tmp_path, model):
    def source(number):
        own = record(number)
        doc = f"{own.doc}\n\n    Args:\n        size: How large {number} is.\n    "
        code = own.code.replace("(key", "(size, *key", 1)
        return code.replace(":\n", f':\n    """{doc if number % 4 else own.doc}"""\n') + "\n"

    root = make_tree(tmp_path / "project", {"a.py": "".join(map(source, range(36)))})
    protocol = replace(PROTOCOL, threshold=36, samples=12)
    samples = run(tmp_path / "run", protocol, ["docshift"], load_corpus([str(root)]))
    found = {
        row["measure"]: row["value"] for row in results({"granularity": "repo"}, samples)["product"]
    }
    sectioned = [s for s in samples if s.details.get("facts", {}).get("params")]
    assert 0 < len(sectioned) < 12
    assert found["Same sections, %"] == pytest.approx(100 * len(sectioned) / 12)
    assert found["Same style, %"] == 100
    assert found["Parameters' chrF: docshift"] < 20 < found["Parameters' chrF: nearest"]
