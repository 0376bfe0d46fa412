"""The model of one arm of the experiment: its training, and its outputs on the test set."""

import math
import random
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any

import torch

from docshift.comments.prose import flatten
from docshift.models.choice import ModelChoice
from docshift.models.runtimes.precision import precision
from shift_harness.metrics.metric import Pair
from shift_harness.metrics.tasks import headline_score
from shift_harness.structure.files import Item
from shift_harness.structure.protocol import LABELLED, Protocol
from shift_harness.structure.swap import swap
from shift_harness.training.backbone import generate, load_trainable
from shift_harness.training.classifier import Classifier
from shift_harness.training.plan import Plan
from shift_harness.training.trainer import Trainer, batches

_CUES = {"java": "\nC#:", "c_sharp": "\nJava:"}


def written_language(task: str, item: Item) -> str:
    other = "java" if item.language == "c_sharp" else "c_sharp"
    return other if task == "translate" else item.language


class ArmModel:
    def __init__(self, protocol: Protocol, choice: ModelChoice, folder: Path, trial: int) -> None:
        self._protocol, self._trial, self._device = protocol, trial, choice.device
        self._plan = Plan(
            checks=protocol.checks, dropout=protocol.dropout, tokens=protocol.target_tokens
        )
        torch.set_num_threads(choice.threads)
        self.model: Any
        if protocol.task in LABELLED:
            inputs = 2 if protocol.task == "clone" else 1
            self.model = Classifier(folder, choice.device, inputs, protocol.source_tokens)
        else:
            self._trainable = load_trainable(folder, choice, self._plan)
            self.model = self._trainable.model

    def train(self, items: Sequence[Item], rate: float, dev: Sequence[Item], file: Path) -> None:
        """Swap identifiers in the inputs but not the targets, and train. Checkpoint in `file`."""
        protocol = self._protocol

        @cache
        def perturbed(code: str, language: str) -> str:
            return swap(code, language, rate, self._trial, protocol.swap) if rate else code

        def loss(batch: list[Item]) -> torch.Tensor:
            given = [(self._given(item, perturbed), item.target) for item in batch]
            with self._precision():
                if isinstance(self.model, Classifier):
                    return self.model.loss(given)
                return self._trainable.loss([[(text, f" {target}")] for (text,), target in given])

        torch.manual_seed(self._trial)
        items = random.Random(self._trial).sample(items, len(items))
        steps = math.ceil(protocol.epochs * len(items) / protocol.batch)
        validators = {"dev": lambda: self._score(dev)} if dev else {}
        trainer = Trainer(self.model, self._plan, protocol.learning_rate, steps, validators, file)
        trainer.run(batches(items, protocol.batch), loss, "dev")

    def outputs(self, items: Sequence[Item]) -> list[str]:
        given = [self._given(item, lambda code, _: code) for item in items]
        with self._precision():
            if isinstance(self.model, Classifier):
                return self.model.labels(given)
            texts = generate(self._trainable, [text for (text,) in given], self._protocol.beams)
        return [text.strip().partition("\n")[0] for text in texts]

    def _given(self, item: Item, perturbed: Callable[[str, str], str]) -> list[str]:
        """Give the model's inputs, each on one line as CodeXGLUE has them."""
        texts = [flatten(perturbed(code, item.language)) for code in item.codes]
        if isinstance(self.model, Classifier):
            return texts
        cue = _CUES[item.language] if self._protocol.task == "translate" else "\nSummary:"
        tokenizer, room = self._trainable.tokenizer, self._protocol.source_tokens
        room = min(room, tokenizer.model_max_length) - len(tokenizer.encode(cue))
        ends = tokenizer(texts[0], add_special_tokens=False, verbose=False).encodings[0].offsets
        return [texts[0][: ends[room][0] if len(ends) > room else None] + cue]

    def _score(self, dev: Sequence[Item]) -> float:
        task = self._protocol.task
        outputs = zip(self.outputs(dev), dev, strict=True)
        pairs = [
            Pair(output, item.target, written_language(task, item)) for output, item in outputs
        ]
        return headline_score(task, pairs)

    def _precision(self) -> AbstractContextManager[object]:
        fast = precision(self._device, training=True) == torch.bfloat16
        return torch.autocast(self._device, torch.bfloat16, enabled=fast)
