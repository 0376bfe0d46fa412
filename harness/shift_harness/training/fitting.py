"""Train a student on lessons, plainly or by MAML, and keep its best checkpoints."""

import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice
from pathlib import Path
from typing import TypeVar

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from docshift.adapters.training.checkpoint import Tensors, load_checkpoint, save_checkpoint
from docshift.adapters.training.loop import Loop
from docshift.adapters.training.loss import Learner, TrainingSequence
from shift_harness.training.plan import Plan

Batch = TypeVar("Batch")
T = TypeVar("T")
Episode = tuple[
    Sequence[TrainingSequence], Sequence[TrainingSequence]
]  # to adapt on, and to be judged on

_CHECKPOINT_SECONDS = 600


def batches(lessons: Sequence[T], size: int) -> Iterator[list[T]]:
    """Go through the lessons without end, in a new order each time."""
    orders = (random.Random(epoch).sample(lessons, len(lessons)) for epoch in count())
    endless = chain.from_iterable(orders)
    while lessons:
        yield list(islice(endless, min(size, len(lessons))))


def episodes(domains: Sequence[Sequence[TrainingSequence]], size: int) -> Iterator[Episode]:
    chance = random.Random(0)
    while True:
        drawn = chance.sample(chance.choice(domains), 2 * size)
        yield drawn[:size], drawn[size:]


def meta_loss(student: Learner, rate: float, episode: Episode) -> torch.Tensor:
    """Give the loss after one step on a domain's other samples. Gradients pass through the step."""
    weights = dict(student.model.named_parameters())
    with sdpa_kernel(SDPBackend.MATH):  # The fused kernels have no second derivative.
        loss = student.loss(episode[0])
    slopes = torch.autograd.grad(loss, list(weights.values()), create_graph=True)
    stepped = {n: w - rate * s for (n, w), s in zip(weights.items(), slopes, strict=True)}
    return student.loss(episode[1], stepped)


@dataclass
class Fitting:
    """One course of training. Each judge, by name, picks the checkpoint that it scores highest."""

    model: torch.nn.Module
    plan: Plan
    rate: float
    steps: int
    judges: Mapping[str, Callable[[], float]] = field(default_factory=dict)
    file: Path | None = None  # in which a long course is kept, finished or not

    def run(
        self, batches: Iterator[Batch], loss_of: Callable[[Batch], torch.Tensor], judge: str = ""
    ) -> None:
        """Leave the model with the weights that one judge picked, or else with the last."""
        loop = Loop(self.model, self.rate, self.steps)
        state, note = load_checkpoint(self.file) if self.file else ({}, {})
        best: Tensors = {key: state.pop(key) for key in list(state) if key.startswith("best ")}
        scores: dict[str, float] = note.get("scores", {})
        if state:
            loop.resume(state)

        def save(moments: bool) -> None:
            if self.file:
                save_checkpoint(self.file, loop.state(moments) | best, {"scores": scores})

        checks = {self.steps * (n + 1) // self.plan.checks for n in range(self.plan.checks)}
        saved = time.monotonic()
        self.model.train(self.plan.dropout)
        for _ in loop.run(islice(batches, loop.step, None), loss_of):
            for name, score_of in self.judges.items() if loop.step in checks else ():
                if (score := score_of()) > scores.get(name, -1):
                    scores[name] = score
                    for key, weight in loop.weights.items():
                        best[f"best {name} {key}"] = weight.detach().to("cpu", copy=True)
            if loop.step == self.steps or time.monotonic() - saved > _CHECKPOINT_SECONDS:
                save(moments=loop.step < self.steps)
                saved = time.monotonic()
        for key, weight in loop.weights.items() if judge in scores else ():
            weight.data.copy_(best[f"best {judge} {key}"])
