"""Carry out a recipe for one cell."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

from filelock import FileLock

from docshift.adapters.store import revision
from docshift.adapters.training.sequences import TrainingSequence
from docshift.adapters.training.trainable_model import TrainableModel
from docshift.cache import cache_folder, digest
from docshift.comments.prose import first_sentence
from docshift.models.download import locate
from docshift.writer.docs.prompt import head
from shift_harness.corpus.record import Record, grouped
from shift_harness.domains.cell import Answer, Work
from shift_harness.domains.prompts import TASKS, wording
from shift_harness.domains.recipes import Recipe
from shift_harness.domains.retrievers import nearest
from shift_harness.inputs import DataError
from shift_harness.metrics.metric import Pair
from shift_harness.metrics.tasks import headline_score
from shift_harness.runs.answers import cached_model, code_digest
from shift_harness.training.backbone import generate, load_trainable, prepare
from shift_harness.training.trainer import Trainer, batches, episodes, meta_loss

_VALIDATION = 5  # One training sample in five is held out, to pick a starting point.
_MOST_VALIDATED = 1000
_latest: dict[
    object, TrainableModel
] = {}  # Methods that do not depend on the domain train only once.


def train_and_answer(recipe: Recipe, work: Work) -> Iterator[Answer]:
    run, task = _RecipeRun(recipe, work), work.cell.task
    train, dev = run.samples()
    key = (run.start_file, task, recipe.tuning, tuple(train), tuple(dev))
    if key not in _latest:
        _latest.clear()
        _latest[key] = run.tuned(train, dev)
    records = work.cell.split.test  # All of them, so that a resumed run batches alike.
    details = {"model": run.revision, "trained_on": len(train)}
    for record, output in zip(records, run.outputs(_latest[key], task, records), strict=True):
        yield Answer(record, output, [run.sequence(task, record)[0][0]], [], details)


@dataclass
class _RecipeRun:
    """The data and the training of one recipe in one cell."""

    recipe: Recipe
    work: Work

    def __post_init__(self) -> None:
        self.shared, self.protocol = self.work.shared, self.work.shared.protocol
        self.plan = self.protocol.plan
        self.folder = locate(self.shared.tuned.model, lambda *_: None)
        self.revision = revision(self.folder)[:8]

    def samples(self) -> tuple[list[Record], list[Record]]:
        """Give the samples to tune on, and the samples that choose the best checkpoint."""
        data, size, split = self.recipe.data, self.recipe.size, self.work.cell.split
        pool = self.work.training
        if data == "domain":
            return split.train[:size], split.dev
        if data == "random":  # One draw serves every domain in a language.
            drawn = random.Random(split.seed).sample(pool, len(pool))
            return drawn[:size], drawn[size:][: self.protocol.threshold // 3]
        if not data:
            return [], []
        together = [each for each in self.shared.splits if each.seed == split.seed]
        splits = [split] if data == "retrieved" else together
        model = cached_model(self.shared.tuned)
        found = (
            nearest(self.work.task, model, each.queries, self.shared.training_for(each), size)
            for each in splits
        )
        train = dict.fromkeys(chain.from_iterable(chain.from_iterable(found)))
        return list(train), [record for each in splits for record in each.dev]

    def tuned(self, train: list[Record], dev: list[Record]) -> TrainableModel:
        task, trainable = (
            self.work.cell.task,
            load_trainable(self.folder, self.shared.tuned, self.plan),
        )
        if self.recipe.start:
            with FileLock(self.start_file.with_suffix(".lock")):
                (self._meta_start if self.recipe.start == "maml" else self._start)(trainable)
        if train:
            rate, steps = prepare(trainable, self.recipe.tuning, self.plan)
            validators = {task: self._validator(trainable, task, dev)} if dev else {}
            sequences = batches([self.sequence(task, record) for record in train], self.plan.batch)
            Trainer(trainable.model, self.plan, rate, steps, validators).run(
                sequences, trainable.loss, task
            )
        return trainable

    def sequence(self, task: str, record: Record) -> TrainingSequence:
        form = TASKS[task](self.protocol)
        given = f"{wording(task, 0, record.language)}\n"
        given += head(form.source(record), self.plan.characters)
        if task == "summarize":
            return [(f"{given}\nSummary:", f" {form.reference(record)}")]
        return [(given, f"\n{form.reference(record)}")]

    def outputs(self, trainable: TrainableModel, task: str, records: Sequence[Record]) -> list[str]:
        texts = generate(trainable, [self.sequence(task, record)[0][0] for record in records])
        if task == "summarize":
            return [first_sentence(text.strip().partition("\n")[0]) for text in texts]
        return [text.rstrip().lstrip(" ").strip("\n") for text in texts]

    @cached_property
    def start_file(self) -> Path:
        """A starting point is kept on disk, since many cells and later runs begin from it."""
        ids = digest(" ".join(record.id for record in self.shared.training))
        settings = self.plan, self.protocol.signatures, self.protocol.granularity, code_digest()
        key = self.recipe.start, self._start_tasks, self.revision, ids, settings
        return cache_folder("starts") / f"{digest(repr(key))}.safetensors"

    @property
    def _start_tasks(self) -> list[str]:
        return list(TASKS) if self.recipe.start == "dual" else [self.work.cell.task]

    def _start(self, trainable: TrainableModel) -> None:
        pool, plan = self.shared.training, self.plan
        held = len(pool) // _VALIDATION
        dev = pool[: min(held, _MOST_VALIDATED)]
        sequences = [
            self.sequence(task, each) for task in self._start_tasks for each in pool[held:]
        ]
        validators = {
            task: self._validator(trainable, task, dev) for task in self._start_tasks if dev
        }
        trainer = Trainer(
            trainable.model, plan, plan.rate, plan.start_steps, validators, self.start_file
        )
        trainer.run(batches(sequences, plan.start_batch), trainable.loss, self.work.cell.task)

    def _meta_start(self, trainable: TrainableModel) -> None:
        plan, granularity = self.plan, self.protocol.granularity
        # Under a limit on training samples, no domain would keep the paper's 96.
        least = max(2 * plan.start_batch, 0 if self.protocol.training else self.protocol.threshold)
        domains = [
            [self.sequence(self.work.cell.task, record) for record in records]
            for records in grouped(self.shared.training, granularity).values()
            if len(records) >= least
        ]
        if not domains:
            raise DataError(f"MAML needs a training {granularity} with {least} samples")
        trainer = Trainer(trainable.model, plan, plan.rate, plan.meta_steps, file=self.start_file)
        loss = partial(meta_loss, trainable, plan.inner_rate)
        trainer.run(episodes(domains, plan.start_batch), loss)

    def _validator(
        self, trainable: TrainableModel, task: str, dev: list[Record]
    ) -> Callable[[], float]:
        def score() -> float:
            form = TASKS[task](self.protocol)
            outputs = zip(self.outputs(trainable, task, dev), dev, strict=True)
            pairs = [Pair(output, form.reference(each), each.language) for output, each in outputs]
            return headline_score(task, pairs)

        return score
