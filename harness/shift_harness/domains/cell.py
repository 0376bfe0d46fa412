"""The unit of work: one method on one split, for one task and one order of demonstrations."""

import random
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from docshift.models.choice import ModelChoice
from docshift.syntax.languages import BY_NAME
from shift_harness.corpus.record import Record
from shift_harness.corpus.trees import Files
from shift_harness.domains.prompts import TASKS, Task
from shift_harness.domains.protocol import Protocol
from shift_harness.domains.splits import Split
from shift_harness.runs.answers import CachedModel, cached_model


@dataclass(frozen=True)
class Shared:
    """The data that all cells share. It is sent to a Ray cluster only once."""

    protocol: Protocol
    choice: ModelChoice
    training: list[Record]
    trees: dict[str, Files]  # of each repository under test
    tuned: ModelChoice  # the model that the training methods start from
    splits: list[Split]

    def training_for(self, split: Split) -> list[Record]:
        """Give the samples of other domains: those in a split's languages, if there are any."""
        families = {BY_NAME[record.language].family for record in split.test}
        alike = [record for record in self.training if BY_NAME[record.language].family in families]
        return alike or self.training


@dataclass(frozen=True)
class Cell:
    task: str
    method: str
    split: Split
    order: int
    done: frozenset[str] = frozenset()  # ids of the samples that are logged already

    def sample_id(self, record: Record) -> str:
        return f"{self.task} {self.method} {self.split.seed} {self.order} {record.id}"

    @property
    def pending(self) -> list[Record]:
        return [record for record in self.split.test if self.sample_id(record) not in self.done]


@dataclass(frozen=True)
class Answer:
    record: Record
    output: str
    prompts: list[str]
    examples: list[tuple[str, str]]  # each a name and a summary
    details: dict[str, Any] = field(default_factory=dict)


@dataclass
class Work:
    """What a method is given."""

    shared: Shared
    cell: Cell

    @cached_property
    def task(self) -> Task:
        return TASKS[self.cell.task](self.shared.protocol)

    @property
    def model(self) -> CachedModel:
        return cached_model(self.shared.choice)

    def rng(self, *purpose: object) -> random.Random:
        return random.Random(repr((self.cell.split.domain, self.cell.split.seed, *purpose)))

    @cached_property
    def training(self) -> list[Record]:
        return self.shared.training_for(self.cell.split)
