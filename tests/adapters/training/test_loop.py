from itertools import islice, repeat

import pytest
import torch

import tiny_models
from docshift.adapters.training import loop as loop_module
from docshift.adapters.training import lora
from docshift.adapters.training.checkpoint import load_checkpoint, save_checkpoint
from docshift.adapters.training.loop import Loop
from docshift.adapters.training.trainable_model import TrainableModel
from docshift.models.choice import ModelChoice
from docshift.models.runtimes.pretrained import load_pretrained

BATCH = [[("def add(a, b):", " Add two numbers.")], [("def nil():", " Do nothing at all, ever.")]]


@pytest.fixture(scope="module")
def causal(tmp_path_factory):
    return tiny_models.qwen(tmp_path_factory.mktemp("qwen"))


def with_adapter(folder):
    return lora.load_with_new_adapter(folder, ModelChoice("tiny", "cpu", threads=1))


def test_a_causal_loss_is_transformers_own_on_the_answers(causal):
    model, tokenizer = load_pretrained(causal, "cpu", torch.float32)
    sequence, ids, labels = BATCH[0] + BATCH[1], [], []
    for given, answer in (map(tokenizer.encode, turn) for turn in sequence):
        ids, labels = ids + given + answer, labels + [-100] * len(given) + answer
    expected = model(torch.tensor([ids]), labels=torch.tensor([labels])).loss
    assert torch.allclose(TrainableModel(model, tokenizer).loss([sequence]), expected, atol=1e-5)


def test_an_encoder_decoders_loss_is_transformers_own(tmp_path):
    model, tokenizer = load_pretrained(tiny_models.t5(tmp_path), "cpu", torch.float32)
    given, answers = zip(*(sequence[0] for sequence in BATCH), strict=True)
    batch = tokenizer(given, text_target=answers, padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    loss = TrainableModel(model, tokenizer, ends=True).loss(BATCH)
    assert torch.allclose(loss, model(**batch).loss, atol=1e-5)


def test_padding_changes_no_causal_loss(causal):
    trainable = TrainableModel(*load_pretrained(causal, "cpu", torch.float32))
    sizes = [len(trainable.tokenizer.encode(sequence[0][1])) for sequence in BATCH]
    apart = sum(trainable.loss([each]) * size for each, size in zip(BATCH, sizes, strict=True))
    assert torch.allclose(trainable.loss(BATCH), apart / sum(sizes), atol=1e-5)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_an_adapter_learns_in_its_upper_layers_only(causal, dtype, monkeypatch):
    monkeypatch.setattr(lora, "precision", lambda *_, **__: dtype)
    trainable = with_adapter(causal)
    loop = Loop(trainable.model, 1e-2, 12)
    losses = list(loop.run(repeat(BATCH), trainable.loss))
    assert (len(losses), losses[-1] < 0.8 * losses[0]) == (12, True)
    assert {name.split(".")[4] for name in loop.weights} == {"1"}
    assert {weight.dtype for weight in loop.weights.values()} == {torch.float32}


def test_a_resumed_run_ends_as_an_unbroken_one(causal, tmp_path):
    def train(state, steps):
        trainable = with_adapter(causal)
        loop = Loop(trainable.model, 1e-2, 6)
        if state:
            loop.resume(state)
        list(islice(loop.run(repeat(BATCH), trainable.loss), steps))
        return loop

    save_checkpoint(tmp_path / "half", train({}, 3).state(), {"metadata": 1})
    state, metadata = load_checkpoint(tmp_path / "half")
    resumed, unbroken = train(state, 99), train({}, 99)
    assert (resumed.step, metadata) == (6, {"metadata": 1})
    assert all(map(torch.equal, resumed.weights.values(), unbroken.weights.values()))


def test_a_damaged_checkpoint_counts_as_none(tmp_path):
    (tmp_path / "cut").write_bytes(b"\x10\0\0\0\0\0\0\0{")
    assert load_checkpoint(tmp_path / "cut") == load_checkpoint(tmp_path / "absent") == ({}, {})


def test_a_run_ends_with_its_seconds_and_skips_a_step_that_is_not_finite(monkeypatch):
    model, clock = torch.nn.Linear(1, 1), iter(range(1000))
    monkeypatch.setattr(loop_module, "time", type("Clock", (), {"monotonic": clock.__next__}))
    factors = [1, float("nan"), *[1] * 99]
    losses = Loop(model, 0.1, 100, 5).run(factors, lambda k: k * model(torch.ones(1)).sum())
    assert len(list(losses)) == 5
    assert model.weight.isfinite().all()
