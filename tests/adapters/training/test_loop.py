from itertools import islice, repeat

import pytest
import torch

import tiny_models
from docshift.adapters.training import loop as loop_module
from docshift.adapters.training import lora
from docshift.adapters.training.checkpoint import load_checkpoint, save_checkpoint
from docshift.adapters.training.loop import Loop
from docshift.adapters.training.loss import Learner
from docshift.models.choice import ModelChoice
from docshift.models.runtimes.pretrained import load_pretrained

LESSONS = [[("def add(a, b):", " Add two numbers.")], [("def nil():", " Do nothing at all, ever.")]]


@pytest.fixture(scope="module")
def causal(tmp_path_factory):
    return tiny_models.qwen(tmp_path_factory.mktemp("qwen"))


def adapter_learner(folder):
    return lora.new_learner(folder, ModelChoice("tiny", "cpu", threads=2))


def test_a_causal_loss_is_transformers_own_on_the_answers(causal):
    model, tokenizer = load_pretrained(causal, "cpu", torch.float32)
    lesson, ids, labels = LESSONS[0] + LESSONS[1], [], []
    for given, answer in (map(tokenizer.encode, turn) for turn in lesson):
        ids, labels = ids + given + answer, labels + [-100] * len(given) + answer
    expected = model(torch.tensor([ids]), labels=torch.tensor([labels])).loss
    assert torch.allclose(Learner(model, tokenizer).loss([lesson]), expected, atol=1e-5)


def test_an_encoder_decoders_loss_is_transformers_own(tmp_path):
    model, tokenizer = load_pretrained(tiny_models.t5(tmp_path), "cpu", torch.float32)
    given, answers = zip(*(lesson[0] for lesson in LESSONS), strict=True)
    batch = tokenizer(given, text_target=answers, padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    loss = Learner(model, tokenizer, ends=True).loss(LESSONS)
    assert torch.allclose(loss, model(**batch).loss, atol=1e-5)


def test_padding_changes_no_causal_loss(causal):
    learner = Learner(*load_pretrained(causal, "cpu", torch.float32))
    sizes = [len(learner.tokenizer.encode(lesson[0][1])) for lesson in LESSONS]
    apart = sum(learner.loss([each]) * size for each, size in zip(LESSONS, sizes, strict=True))
    assert torch.allclose(learner.loss(LESSONS), apart / sum(sizes), atol=1e-5)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_an_adapter_learns_in_its_upper_layers_only(causal, dtype, monkeypatch):
    monkeypatch.setattr(lora, "precision", lambda *_, **__: dtype)
    learner = adapter_learner(causal)
    loop = Loop(learner.model, 1e-2, 12)
    losses = list(loop.run(repeat(LESSONS), learner.loss))
    assert (len(losses), losses[-1] < 0.8 * losses[0]) == (12, True)
    assert {name.split(".")[4] for name in loop.weights} == {"1"}
    assert {weight.dtype for weight in loop.weights.values()} == {torch.float32}


def test_a_resumed_course_ends_as_an_unbroken_one(causal, tmp_path):
    def course(state, steps):
        learner = adapter_learner(causal)
        loop = Loop(learner.model, 1e-2, 6)
        if state:
            loop.resume(state)
        list(islice(loop.run(repeat(LESSONS), learner.loss), steps))
        return loop

    save_checkpoint(tmp_path / "half", course({}, 3).state(), {"note": 1})
    state, note = load_checkpoint(tmp_path / "half")
    resumed, unbroken = course(state, 99), course({}, 99)
    assert (resumed.step, note) == (6, {"note": 1})
    assert all(map(torch.equal, resumed.weights.values(), unbroken.weights.values()))


def test_a_damaged_checkpoint_counts_as_none(tmp_path):
    (tmp_path / "cut").write_bytes(b"\x10\0\0\0\0\0\0\0{")
    assert load_checkpoint(tmp_path / "cut") == load_checkpoint(tmp_path / "absent") == ({}, {})


def test_a_course_ends_with_its_seconds_and_skips_a_step_that_is_not_finite(monkeypatch):
    model, clock = torch.nn.Linear(1, 1), iter(range(1000))
    monkeypatch.setattr(loop_module, "time", type("Clock", (), {"monotonic": clock.__next__}))
    factors = [1, float("nan"), *[1] * 99]
    losses = Loop(model, 0.1, 100, 5).run(factors, lambda k: k * model(torch.ones(1)).sum())
    assert len(list(losses)) == 5
    assert model.weight.isfinite().all()
