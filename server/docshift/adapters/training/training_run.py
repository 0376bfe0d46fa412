"""Train one adapter within a time budget, and judge it on functions that it never saw."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from docshift.adapters.card import Card, Purpose, Verdict, write_card
from docshift.adapters.selection import has_drifted, sketch
from docshift.adapters.training.dataset import Dataset, Sample, material_for
from docshift.adapters.training.evaluation import Mark, mark
from docshift.adapters.training.sequences import CHAIN, lessons
from docshift.errors import DocshiftError, ModelError, is_out_of_gpu_memory
from docshift.models.choice import ModelChoice
from docshift.models.process.client import LocalModel
from docshift.models.runtimes.lora import write_weights
from docshift.workspace.index.store import Progress
from docshift.workspace.workspace import Workspace

_EPOCHS = 2
_SECONDS_A_LESSON = 3  # A faster machine finishes early, rather than read without end.
_ENOUGH_LESSONS = 200
_JUDGING = 0.11  # of the budget, before training and again after it
_LEAST_TRAINING = 0.3
_MARGIN = 0.05  # for the last step, and for indexing before the budget began
_FEWEST_HELD_OUT, _MOST_HELD_OUT = 6, 96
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
    _zero: float = field(default_factory=time.monotonic)  # when the budget began

    def run(self, target: Path) -> Card:
        """Write the adapter and its card into a folder, going on from the checkpoint if it fits."""
        material = material_for(self.workspace, self.purpose)
        if len(material.specimens) < 2 * _FEWEST_HELD_OUT:
            raise DocshiftError(
                "too few docs to learn from, here or in the org's indexed repositories or the bank"
            )
        with _explaining():
            note, steps, alpha = self._train(material, target)
        held_out = [each for each in material.specimens if each.key in note["before"]]
        before = [Mark(*note["before"][each.key]) for each in held_out]
        after = list(self._marks(self.model.adapted(target), held_out))
        bleu = [round(sum(m.bleu for m in marks) / len(marks), 2) for marks in (before, after)]
        parroted = [sum(m.parroted for m in marks) for marks in (before, after)]
        card = Card(
            self.purpose,
            self.choice.model,
            alpha,
            "retrieved" if material.closed else "own",
            note["docs"],
            datetime.now(UTC).isoformat(),
            steps,
            Verdict(len(held_out), bleu[0], bleu[1], parroted[0], parroted[1]),
        )
        write_card(target, card)
        self.checkpoint.unlink(missing_ok=True)
        return card

    def _train(self, material: Dataset, target: Path) -> tuple[dict[str, Any], int, int]:
        # torch takes seconds to import, and a refusal should not wait for it.
        from docshift.adapters.training import lora
        from docshift.adapters.training.checkpoint import load_checkpoint, save_checkpoint
        from docshift.adapters.training.loop import Loop

        learner = lora.new_learner(Path(self.model.identity["folder"]), self.choice)
        state, note = load_checkpoint(self.checkpoint)
        docs, keys = sketch(self.workspace, self.purpose), {s.key for s in material.specimens}
        if not note or has_drifted(note["docs"], docs) or keys.isdisjoint(note["before"]):
            state, note = {}, {"docs": docs, **self._baseline(material)}
        material.barred |= set(note["before"])

        chains = _EPOCHS * math.ceil(len(keys - material.barred) / CHAIN)
        steps = min(chains, max(_ENOUGH_LESSONS, self.seconds // _SECONDS_A_LESSON))
        left = self.seconds * (1 - _MARGIN) - note["spent"] - note["judging"]
        loop = Loop(learner.model, lora.RATE, steps, max(left, _LEAST_TRAINING * self.seconds))
        if state:
            loop.resume(state)
        self._zero, saved = time.monotonic() - note["spent"] - loop.spent, -math.inf
        batches = ([lesson] for lesson in islice(lessons(material, _EPOCHS), loop.step, None))
        for _ in loop.run(batches, learner.loss):
            if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                save_checkpoint(self.checkpoint, loop.state(), note)
                saved = time.monotonic()
            self._report()
        save_checkpoint(self.checkpoint, loop.state(), note)
        write_weights(target, lora.tensors(learner.model), self.choice.model, lora.ALPHA)
        return note, loop.step, lora.ALPHA

    def _baseline(self, material: Dataset) -> dict[str, Any]:
        """Hold out as many functions as can be marked in their share of the time."""
        fit = [s for s in material.specimens if not material.closed or s.example.origin != "repo"]
        fit = fit or material.specimens
        fit = fit[: min(max(len(fit) // 4, _FEWEST_HELD_OUT), _MOST_HELD_OUT)]
        self.model.fill("", [], lambda: None)  # Loading it is no part of judging.
        started, before = time.monotonic(), {}
        for specimen, result in zip(fit, self._marks(self.model, fit), strict=True):
            before[specimen.key], judging = result, time.monotonic() - started
            if len(before) >= _FEWEST_HELD_OUT and judging > _JUDGING * self.seconds:
                break
        return {"before": before, "judging": judging, "spent": time.monotonic() - self._zero}

    def _marks(self, model: LocalModel, specimens: list[Sample]) -> Iterator[Mark]:
        for specimen in specimens:
            self._report()
            yield mark(model.in_background(), self.workspace, specimen)

    def _report(self) -> None:
        total = math.ceil(self.seconds)
        self.progress(min(int(time.monotonic() - self._zero), total - 1), total)


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if not is_out_of_gpu_memory(error):
            raise
        advice = "free some and run it again to resume, or set DOCSHIFT_DEVICE=cpu"
        raise ModelError(f"the GPU has too little memory for training; {advice}") from error
