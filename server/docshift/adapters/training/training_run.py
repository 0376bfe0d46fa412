"""Train one adapter within a time budget, and evaluate it on functions that it never saw."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from docshift.adapters.card import Card, Purpose, Verdict, write_card
from docshift.adapters.selection import doc_digests, has_drifted
from docshift.adapters.training.dataset import Dataset, Sample, dataset_for
from docshift.adapters.training.evaluation import SampleScore, evaluate
from docshift.adapters.training.sequences import CHAIN, training_sequences
from docshift.errors import DocshiftError, ModelError, is_out_of_gpu_memory
from docshift.models.choice import ModelChoice, training_device
from docshift.models.interface import never_cancelled
from docshift.models.process.client import LocalModel
from docshift.models.runtimes.lora import write_weights
from docshift.workspace.index.store import Progress
from docshift.workspace.workspace import Workspace

_EPOCHS = 2
# A run takes at most one step for every 3 seconds of its budget, or 200 steps if that is more.
# So a fast machine finishes early.
_SECONDS_PER_STEP = 3
_MIN_STEP_LIMIT = 200
# Shares of the time budget.
_EVALUATION = 0.11  # before training, and again after it
_MIN_TRAINING = 0.3
_MARGIN = 0.05  # for the last step, and for indexing before the budget began
_MIN_HELD_OUT, _MAX_HELD_OUT = 6, 96
_CHECKPOINT_SECONDS = 10


@dataclass
class TrainingRun:
    workspace: Workspace
    choice: ModelChoice
    model: LocalModel
    purpose: Purpose
    seconds: float
    checkpoint: Path
    progress: Progress  # in seconds of the budget
    _started: float = field(default_factory=time.monotonic)  # when the budget began

    def run(self, target: Path) -> Card:
        """Write the adapter and its card into a folder, resuming from a usable checkpoint."""
        dataset = dataset_for(self.workspace, self.purpose)
        if len(dataset.samples) < 2 * _MIN_HELD_OUT:
            raise DocshiftError(
                "too few docs to learn from, here or in the org's indexed repositories or the bank"
            )
        with _explaining_out_of_memory():
            metadata, steps, alpha = self._train(dataset, target)
        held_out = [each for each in dataset.samples if each.key in metadata["before"]]
        before = [SampleScore(*metadata["before"][each.key]) for each in held_out]
        after = list(self._evaluate(self.model.adapted(target), held_out))
        bleu = [round(sum(s.bleu for s in scores) / len(scores), 2) for scores in (before, after)]
        parroted = [sum(s.parroted for s in scores) for scores in (before, after)]
        card = Card(
            self.purpose,
            self.choice.model,
            alpha,
            "retrieved" if dataset.listed_only else "own",
            metadata["docs"],
            datetime.now(UTC).isoformat(),
            steps,
            Verdict(len(held_out), bleu[0], bleu[1], parroted[0], parroted[1]),
        )
        write_card(target, card)
        self.checkpoint.unlink(missing_ok=True)
        return card

    def _train(self, dataset: Dataset, target: Path) -> tuple[dict[str, Any], int, int]:
        # torch is optional and takes seconds to import, so only training itself imports it.
        from docshift.adapters.training import lora
        from docshift.adapters.training.checkpoint import load_checkpoint, save_checkpoint
        from docshift.adapters.training.loop import Loop

        choice = replace(self.choice, device=training_device())
        trainable = lora.load_with_new_adapter(Path(self.model.identity["folder"]), choice)
        state, metadata = load_checkpoint(self.checkpoint)
        docs, keys = doc_digests(self.workspace, self.purpose), {s.key for s in dataset.samples}
        if (
            not metadata
            or has_drifted(metadata["docs"], docs)
            or keys.isdisjoint(metadata["before"])
        ):
            state, metadata = {}, {"docs": docs, **self._baseline(dataset)}
        dataset.excluded |= set(metadata["before"])

        chains = _EPOCHS * math.ceil(len(keys - dataset.excluded) / CHAIN)
        steps = min(chains, max(_MIN_STEP_LIMIT, self.seconds // _SECONDS_PER_STEP))
        left = self.seconds * (1 - _MARGIN) - metadata["spent"] - metadata["judging"]
        loop = Loop(trainable.model, lora.RATE, steps, max(left, _MIN_TRAINING * self.seconds))
        if state:
            loop.resume(state)
        self._started, saved = time.monotonic() - metadata["spent"] - loop.spent, -math.inf
        remaining = islice(training_sequences(dataset, _EPOCHS), loop.step, None)
        for _ in loop.run(([sequence] for sequence in remaining), trainable.loss):
            if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                save_checkpoint(self.checkpoint, loop.state(), metadata)
                saved = time.monotonic()
            self._report()
        save_checkpoint(self.checkpoint, loop.state(), metadata)
        write_weights(target, lora.tensors(trainable.model), self.choice.model, lora.ALPHA)
        return metadata, loop.step, lora.ALPHA

    def _baseline(self, dataset: Dataset) -> dict[str, Any]:
        """Choose as many held-out functions as time allows, and score the base model on them.

        The result is stored in checkpoints, so its keys cannot change.
        """
        candidates = [
            s for s in dataset.samples if not dataset.listed_only or s.example.origin != "repo"
        ]
        candidates = candidates or dataset.samples
        candidates = candidates[: min(max(len(candidates) // 4, _MIN_HELD_OUT), _MAX_HELD_OUT)]
        self.model.fill("", [], never_cancelled)  # Load the model before the clock starts.
        started, before = time.monotonic(), {}
        for sample, result in zip(candidates, self._evaluate(self.model, candidates), strict=True):
            before[sample.key], seconds = result, time.monotonic() - started
            if len(before) >= _MIN_HELD_OUT and seconds > _EVALUATION * self.seconds:
                break
        return {"before": before, "judging": seconds, "spent": time.monotonic() - self._started}

    def _evaluate(self, model: LocalModel, samples: list[Sample]) -> Iterator[SampleScore]:
        for sample in samples:
            self._report()
            yield evaluate(model.in_background(), self.workspace, sample)

    def _report(self) -> None:
        total = math.ceil(self.seconds)
        self.progress(min(int(time.monotonic() - self._started), total - 1), total)


@contextmanager
def _explaining_out_of_memory() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if not is_out_of_gpu_memory(error):
            raise
        advice = "free some and run it again to resume, or set DOCSHIFT_DEVICE=cpu"
        raise ModelError(f"the GPU has too little memory for training; {advice}") from error
