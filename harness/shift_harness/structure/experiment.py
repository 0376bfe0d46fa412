"""Plan a run's cells, and log their samples."""

import copy
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from docshift import __version__
from docshift.adapters.store import revision
from docshift.cache import cache_folder, digest
from docshift.models.choice import ModelChoice
from docshift.models.download import locate
from docshift.workspace.index.store import Progress
from shift_harness.groups import group_by
from shift_harness.runs.answers import code_digest, short_name
from shift_harness.runs.log import Run, Sample
from shift_harness.runs.schedule import Scheduler
from shift_harness.structure.arms import Arm, Chooser
from shift_harness.structure.datasets import Dataset
from shift_harness.structure.files import Item
from shift_harness.structure.protocol import Protocol

_SHOWN_CHARACTERS = 2000


@dataclass(frozen=True)
class Cell:
    """One arm, together with any arms that continue training its model."""

    choice: ModelChoice
    dataset: str
    trial: int
    picks: dict[Arm, list[int]]  # of training samples, for each arm that is not logged yet
    shared: dict[Arm, float]  # the share of those that are exemplars too

    def sample_id(self, arm: Arm, item: Item) -> str:
        return f"{short_name(self.choice.model)} {self.dataset} {arm.name} {self.trial} {item.id}"


@dataclass
class Experiment:
    protocol: Protocol
    datasets: dict[str, Dataset]
    choices: Sequence[ModelChoice]
    arms: Sequence[Arm]

    @cached_property
    def settings(self) -> dict[str, Any]:
        """All that a sample depends on. More arms can join a run later."""
        items = (i for d in self.datasets.values() for i in (*d.train, *d.valid, *d.test))
        folders = (locate(choice.model, lambda *_: None) for choice in self.choices)
        published = all(data.published for data in self.datasets.values())
        return {
            **asdict(self.protocol),
            "data": digest(" ".join(digest(repr(item)) for item in items))[:8],
            "split": "published" if published else "own",
            "model": ",".join(short_name(choice.model) for choice in self.choices),
            "revision": ",".join(revision(folder)[:8] for folder in folders),
            "device": self.choices[0].device,
            "docshift": f"{__version__}+{code_digest()}",
        }

    def run(self, run: Run, progress: Progress, scheduler: Scheduler) -> None:
        with run.appending(self.settings) as append:
            cells = list(self._cells({sample.id for sample in run.samples()}))
            total = sum(len(cell.picks) for cell in cells)
            progress(0, total)
            for count, samples in enumerate(scheduler.run(Experiment._run_cell, self, cells), 1):
                append(*samples)
                progress(count, total)

    def _cells(self, done: set[str]) -> Iterator[Cell]:
        families = group_by(self.arms, lambda arm: arm.after or arm).values()
        for name, data in self.datasets.items():
            chooser = Chooser(data.train, self.protocol)
            for choice, trial, arms in product(self.choices, range(self.protocol.trials), families):
                cell = Cell(choice, name, trial, {}, {})
                for arm in arms:
                    repeats = arm.choice == "none" and trial > 0
                    if repeats or all(cell.sample_id(arm, item) in done for item in data.test):
                        continue
                    picks = cell.picks[arm] = chooser.choose(arm.choice, arm.share, trial)
                    if arm.share < 100:
                        exemplars = chooser.choose("exemplars", arm.share, trial)
                        cell.shared[arm] = len(set(picks) & set(exemplars)) / len(picks)
                if cell.picks:
                    yield cell

    def _run_cell(self, cell: Cell) -> Iterator[list[Sample]]:
        # These import torch, which is optional and slow to import.
        from shift_harness.structure.arm_model import ArmModel, written_language
        from shift_harness.training.backbone import architecture

        data, task = self.datasets[cell.dataset], self.protocol.task
        folder = locate(cell.choice.model, lambda *_: None)
        trained = ArmModel(self.protocol, cell.choice, folder, cell.trial)
        common = {
            "model": short_name(cell.choice.model),
            "architecture": architecture(folder),
            "parameters": sum(weight.numel() for weight in trained.model.parameters()),
            "dataset": cell.dataset,
            "trial": cell.trial,
        }
        first = next(iter(cell.picks))
        start = first.after or first

        def train(arm: Arm) -> None:
            picks = cell.picks.get(arm, range(len(data.train)))
            items = [data.train[number] for number in picks]
            if items:
                trained.train(items, arm.rate, data.valid, self._file(cell, arm))

        train(start)
        weights = copy.deepcopy(trained.model.state_dict()) if cell.picks.keys() != {start} else {}
        for arm, picks in cell.picks.items():
            if arm.after:
                trained.model.load_state_dict(weights)
                train(arm)
            if arm.name == "majority":
                commonest = Counter(item.target for item in data.train).most_common(1)[0][0]
                outputs = [commonest] * len(data.test)
            else:
                outputs = trained.outputs(data.test)
            details = common | {"trained_on": len(picks), "exemplars": cell.shared.get(arm)}
            yield [
                Sample(
                    id=cell.sample_id(arm, item),
                    task=task,
                    method=arm.name,
                    domain=item.cluster,
                    record=item.id,
                    name=item.name,
                    language=written_language(task, item),
                    source="" if picks else "\n\n".join(c[:_SHOWN_CHARACTERS] for c in item.codes),
                    reference=item.target,
                    output=output,
                    details=details,
                )
                for item, output in zip(data.test, outputs, strict=True)
            ]
        for arm in (start, *cell.picks):
            self._file(cell, arm).unlink(missing_ok=True)

    def _file(self, cell: Cell, arm: Arm) -> Path:
        key = self.settings, cell.choice.model, cell.dataset, cell.trial, arm.name
        return cache_folder("courses") / f"{digest(repr(key))}.safetensors"
