"""Train a model, directly or by MAML, and keep its best checkpoints."""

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
from docshift.adapters.training.sequences import TrainingSequence
from docshift.adapters.training.trainable_model import TrainableModel
from shift_harness.training.plan import Plan

Batch = TypeVar("Batch")
T = TypeVar("T")
# MAML's support set, which the inner step trains on, and its query set, which gives the loss.
Episode = tuple[Sequence[TrainingSequence], Sequence[TrainingSequence]]

_CHECKPOINT_SECONDS = 600


def batches(samples: Sequence[T], size: int) -> Iterator[list[T]]:
    """Go through the samples without end, in a new order each time."""
    orders = (random.Random(epoch).sample(samples, len(samples)) for epoch in count())
    endless = chain.from_iterable(orders)
    while samples:
        yield list(islice(endless, min(size, len(samples))))


def episodes(domains: Sequence[Sequence[TrainingSequence]], size: int) -> Iterator[Episode]:
    rng = random.Random(0)
    while True:
        drawn = rng.sample(rng.choice(domains), 2 * size)
        yield drawn[:size], drawn[size:]


def meta_loss(trainable: TrainableModel, rate: float, episode: Episode) -> torch.Tensor:
    """Give the query loss after one step on the support set. Gradients pass through the step."""
    weights = dict(trainable.model.named_parameters())
    with sdpa_kernel(SDPBackend.MATH):  # The fused kernels have no second derivative.
        loss = trainable.loss(episode[0])
    gradients = torch.autograd.grad(loss, list(weights.values()), create_graph=True)
    stepped = {n: w - rate * s for (n, w), s in zip(weights.items(), gradients, strict=True)}
    return trainable.loss(episode[1], stepped)


@dataclass
class Trainer:
    """One training run. For each validator, it keeps the checkpoint with the highest score."""

    model: torch.nn.Module
    plan: Plan
    rate: float
    steps: int
    validators: Mapping[str, Callable[[], float]] = field(default_factory=dict)
    file: Path | None = None  # where checkpoints are saved, including the final one

    def run(
        self,
        batches: Iterator[Batch],
        loss_of: Callable[[Batch], torch.Tensor],
        validator: str = "",
    ) -> None:
        """Leave the model with the named validator's best weights, or else with the last ones."""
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
            for name, score_of in self.validators.items() if loop.step in checks else ():
                if (score := score_of()) > scores.get(name, -1):
                    scores[name] = score
                    for key, weight in loop.weights.items():
                        best[f"best {name} {key}"] = weight.detach().to("cpu", copy=True)
            if loop.step == self.steps or time.monotonic() - saved > _CHECKPOINT_SECONDS:
                save(moments=loop.step < self.steps)
                saved = time.monotonic()
        for key, weight in loop.weights.items() if validator in scores else ():
            weight.data.copy_(best[f"best {validator} {key}"])
