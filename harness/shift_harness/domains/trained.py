"""Carry out a recipe for one cell."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

from filelock import FileLock

from docshift.adapters.store import revision
from docshift.adapters.training.loss import Learner, TrainingSequence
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
from shift_harness.training.fitting import Fitting, batches, episodes, meta_loss
from shift_harness.training.student import answers, new_student, prepare

_VALIDATION = 5  # One training sample in so many is held out, to pick a starting point.
_MOST_VALIDATED = 1000
_latest: dict[object, Learner] = {}  # Methods that do not depend on the domain train only once.


def train_and_answer(recipe: Recipe, work: Work) -> Iterator[Answer]:
    course, task = _Course(recipe, work), work.cell.task
    train, dev = course.samples()
    key = (course.start_file, task, recipe.tuning, tuple(train), tuple(dev))
    if key not in _latest:
        _latest.clear()
        _latest[key] = course.tuned(train, dev)
    records = work.cell.split.test  # All of them, so that a resumed run batches alike.
    details = {"model": course.revision, "trained_on": len(train)}
    for record, output in zip(records, course.outputs(_latest[key], task, records), strict=True):
        yield Answer(record, output, [course.lesson(task, record)[0][0]], [], details)


@dataclass
class _Course:
    recipe: Recipe
    work: Work

    def __post_init__(self) -> None:
        self.shared, self.protocol = self.work.shared, self.work.shared.protocol
        self.plan, self.folder = (
            self.protocol.plan,
            locate(self.shared.tuned.model, lambda *_: None),
        )
        self.revision = revision(self.folder)[:8]

    def samples(self) -> tuple[list[Record], list[Record]]:
        """Give those to tune on, and those to pick a checkpoint on."""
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
        splits, model = (
            [split] if data == "retrieved" else together,
            cached_model(self.shared.tuned),
        )
        found = (
            nearest(self.work.task, model, each.queries, self.shared.training_for(each), size)
            for each in splits
        )
        train = dict.fromkeys(chain.from_iterable(chain.from_iterable(found)))
        return list(train), [record for each in splits for record in each.dev]

    def tuned(self, train: list[Record], dev: list[Record]) -> Learner:
        task, student = self.work.cell.task, new_student(self.folder, self.shared.tuned, self.plan)
        if self.recipe.start:
            with FileLock(self.start_file.with_suffix(".lock")):
                (self._meta_start if self.recipe.start == "maml" else self._start)(student)
        if train:
            rate, steps = prepare(student, self.recipe.tuning, self.plan)
            judges = {task: self._judge(student, task, dev)} if dev else {}
            lessons = batches([self.lesson(task, record) for record in train], self.plan.batch)
            Fitting(student.model, self.plan, rate, steps, judges).run(lessons, student.loss, task)
        return student

    def lesson(self, task: str, record: Record) -> TrainingSequence:
        form = TASKS[task](self.protocol)
        given = f"{wording(task, 0, record.language)}\n"
        given += head(form.source(record), self.plan.characters)
        if task == "summarize":
            return [(f"{given}\nSummary:", f" {form.reference(record)}")]
        return [(given, f"\n{form.reference(record)}")]

    def outputs(self, student: Learner, task: str, records: Sequence[Record]) -> list[str]:
        texts = answers(student, [self.lesson(task, record)[0][0] for record in records])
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

    def _start(self, student: Learner) -> None:
        pool, plan = self.shared.training, self.plan
        held = len(pool) // _VALIDATION
        dev = pool[: min(held, _MOST_VALIDATED)]
        lessons = [self.lesson(task, each) for task in self._start_tasks for each in pool[held:]]
        judges = {task: self._judge(student, task, dev) for task in self._start_tasks if dev}
        fitting = Fitting(student.model, plan, plan.rate, plan.start_steps, judges, self.start_file)
        fitting.run(batches(lessons, plan.start_batch), student.loss, self.work.cell.task)

    def _meta_start(self, student: Learner) -> None:
        plan, granularity = self.plan, self.protocol.granularity
        # Under a limit on training samples, no domain would keep the paper's 96.
        least = max(2 * plan.start_batch, 0 if self.protocol.training else self.protocol.threshold)
        domains = [
            [self.lesson(self.work.cell.task, record) for record in records]
            for records in grouped(self.shared.training, granularity).values()
            if len(records) >= least
        ]
        if not domains:
            raise DataError(f"MAML needs a training {granularity} with {least} samples")
        fitting = Fitting(student.model, plan, plan.rate, plan.meta_steps, file=self.start_file)
        loss = partial(meta_loss, student, plan.inner_rate)
        fitting.run(episodes(domains, plan.start_batch), loss)

    def _judge(self, student: Learner, task: str, dev: list[Record]) -> Callable[[], float]:
        def score() -> float:
            form = TASKS[task](self.protocol)
            outputs = zip(self.outputs(student, task, dev), dev, strict=True)
            pairs = [Pair(output, form.reference(each), each.language) for output, each in outputs]
            return headline_score(task, pairs)

        return score
