"""The methods that train, on real architectures that start out knowing nothing."""

from dataclasses import replace
from itertools import repeat

import pytest
import torch
from made_up import corpus, jsonl

import tiny_models
from docshift.models.choice import ModelChoice
from shift_harness.corpus.record import Corpus
from shift_harness.domains import trained
from shift_harness.domains.cell import Cell, Work
from shift_harness.domains.experiment import Experiment
from shift_harness.domains.protocol import PRESETS
from shift_harness.domains.recipes import RECIPES, Recipe
from shift_harness.training import trainer
from shift_harness.training.backbone import generate, load_trainable, prepare
from shift_harness.training.trainer import Trainer, meta_loss
from support import records, run_harness

PLAN = replace(PRESETS["quick"].plan, steps=3, light_steps=3, start_steps=4, meta_steps=3, batch=2)
PLAN = replace(PLAN, start_batch=2, rate=3e-3, tokens=8, characters=40)
SEQUENCE = [("def add(a, b):", " Add two numbers.")]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    causal, t5 = (tmp_path_factory.mktemp(name) for name in ("causal", "t5"))
    return {"causal": tiny_models.qwen(causal, width=32), "t5": tiny_models.t5(t5)}


def recipe_run(folder, recipe, task, domain=0, **changes):
    plan = replace(PLAN, model=str(folder), **changes)
    protocol = replace(PRESETS["quick"], granularity="repo", threshold=12, plan=plan)
    choice = ModelChoice(str(folder), "cpu", threads=1)
    experiment = Experiment(Corpus(corpus()), protocol, choice, [task], ["mtl"])
    cell = Cell(task, "mtl", experiment._splits[domain], 0)
    return trained._RecipeRun(recipe, Work(experiment._shared([cell]), cell))


def trainable_from(folder, plan=PLAN):
    return load_trainable(folder, ModelChoice("", "cpu", threads=1), plan)


@pytest.mark.parametrize("kind", ["causal", "t5"])
@pytest.mark.parametrize("task", ["summarize", "generate"])
def test_each_method_learns_to_lower_its_loss_on_unseen_samples(models, kind, task):
    for recipe in RECIPES:
        subject = recipe_run(models[kind], recipe, task)
        unseen = [subject.sequence(task, record) for record in subject.work.cell.split.test]
        before = subject.tuned([], []) if recipe.data else trainable_from(models[kind])
        after = subject.tuned(*subject.samples())
        with torch.no_grad():
            assert after.loss(unseen) < before.loss(unseen), recipe.name
    assert len(subject.outputs(after, task, subject.work.cell.split.test)) == len(unseen)


def test_no_method_trains_on_a_tested_sample_and_only_in_domain_ones_on_the_domain(models):
    for recipe in (each for each in RECIPES if each.data):
        subject = recipe_run(models["causal"], recipe, "summarize")
        train, dev = subject.samples()
        assert set(subject.work.cell.split.queries).isdisjoint(train + dev)
        assert {record.train for record in train} == {recipe.data != "domain"}


def test_a_combined_model_has_what_was_retrieved_for_every_domain(models):
    def retrieved(data, domain):
        return set(
            recipe_run(
                models["causal"], Recipe("mtl", "ft", data, 1), "summarize", domain
            ).samples()[0]
        )

    assert retrieved("combined", 0) == retrieved("retrieved", 0) | retrieved("retrieved", 1)


@pytest.mark.parametrize("kind", ["causal", "t5"])
@pytest.mark.parametrize(("tuning", "weights"), [("lora", "lora_"), ("prompt", "prompt_encoder")])
def test_light_tuning_trains_only_its_own_weights_and_can_answer(models, kind, tuning, weights):
    trainable = trainable_from(models[kind])
    prepare(trainable, tuning, PLAN)
    assert all(
        (weights in name) == w.requires_grad for name, w in trainable.model.named_parameters()
    )
    assert len(generate(trainable, ["def a():", "def longer_one(b, c):"])) == 2


def test_t5_can_spell_code(models):
    tokenizer, code = trainable_from(models["t5"]).tokenizer, "if (a < b) {\n  c = `\\`;\n}"
    decoded = tokenizer.decode(tokenizer.encode(code), skip_special_tokens=True)
    assert decoded.replace(" ", "") == code.replace(" ", "")


def test_mamls_gradient_passes_through_the_inner_step(models):
    trainable = trainable_from(models["causal"])
    weight, episode = (
        trainable.model.model.norm.weight,
        ([SEQUENCE], [[("def nil():", " Add none.")]]),
    )
    (gradient,) = torch.autograd.grad(meta_loss(trainable, 0.05, episode), weight)
    losses = []
    for step in (0.01, -0.02):
        weight.data += step * gradient / gradient.norm()
        losses.append(meta_loss(trainable, 0.05, episode).item())
    assert (losses[0] - losses[1]) / 0.02 == pytest.approx(gradient.norm().item(), rel=0.02)


def test_each_validator_picks_its_own_checkpoint_and_an_interrupted_run_resumes(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", -1)

    def picked(validator, batches):
        model = torch.nn.Linear(1, 1, bias=False)
        model.weight.data.zero_()
        validators = {"early": lambda: 9 - model.weight.item(), "late": model.weight.item}
        plan = replace(PLAN, checks=4)
        Trainer(model, plan, 0.1, 8, validators, tmp_path / "start").run(
            batches, lambda _: -model.weight.sum(), validator
        )
        return model.weight.item()

    halfway = picked("late", iter([1] * 4))
    early, late = picked("early", repeat(1)), picked("late", iter([]))
    assert early == pytest.approx(0.1 + 0.1 * 7 / 8 / 0.92)
    assert early < halfway < late


def test_a_real_encoder_decoder_learns_a_domains_wording(tmp_path):
    fields = ("org", "repo", "path", "code", "doc", "train")
    data = jsonl(tmp_path / "c.jsonl", [{n: getattr(r, n) for n in fields} for r in corpus()])
    result = run_harness(
        *("eval", "--granularity", "repo", "--corpus", data, "--threshold", 12, "--domains", 1),
        *("--task", "summarize", "--method", "ft-domain-8,lora-domain-8", "--json"),
        *("--model", "google/flan-t5-small", "--out", tmp_path / "run"),
    )
    rows = records(result.stdout)
    assert [(row["scores"]["bleu"] > 30, row["paper"]) for row in rows] == [
        (True, 12.68),
        (True, 15.22),
    ], result.stderr
