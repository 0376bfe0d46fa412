"""Plan a run's cells, and log their samples."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product
from typing import Any

from docshift import __version__
from docshift.cache import digest
from docshift.models.choice import ModelChoice, training_device
from docshift.workspace.index.store import Progress
from shift_harness.corpus.load import DEFAULT, load_corpus
from shift_harness.corpus.record import Corpus, Record
from shift_harness.corpus.trees import tree_of
from shift_harness.domains.cell import Cell, Shared, Work
from shift_harness.domains.methods import METHODS
from shift_harness.domains.protocol import Protocol
from shift_harness.domains.splits import Split, split_corpus, training_pool
from shift_harness.runs.answers import code_digest, model_revision, short_name
from shift_harness.runs.log import Run, Sample
from shift_harness.runs.schedule import Scheduler


@dataclass
class Experiment:
    corpus: Corpus
    protocol: Protocol
    choice: ModelChoice
    tasks: Sequence[str]
    methods: Sequence[str]

    def __post_init__(self) -> None:
        self._splits = split_corpus(self.corpus.with_code().records, self.protocol)

    def settings(self) -> dict[str, Any]:
        """Give all that a sample depends on. More tasks and methods can join a run later."""
        fields = asdict(self.protocol)
        plan = fields.pop("plan") | {"model": short_name(self.protocol.plan.model)}
        return {
            **fields,
            **{f"train_{name}": value for name, value in plan.items()},
            "corpus": digest(" ".join(sorted(record.id for record in self.corpus.records)))[:8],
            "model": short_name(self.choice.model),
            "revision": model_revision(self.choice),
            "device": self.choice.host or f"{self.choice.device}-{self.choice.runtime}",
            "docshift": f"{__version__}+{code_digest()}",
        }

    def run(self, run: Run, progress: Progress, scheduler: Scheduler) -> None:
        with run.appending(self.settings()) as append:
            done = frozenset(sample.id for sample in run.samples())
            cells = [cell for cell in self._cells(done) if cell.pending]
            total = sum(len(cell.pending) for cell in cells)
            progress(0, total)
            samples = scheduler.run(run_cell, self._shared(cells), cells)
            for count, sample in enumerate(samples, 1):
                append(sample)
                progress(count, total)

    def _cells(self, done: frozenset[str]) -> Iterator[Cell]:
        """Go domain by domain, which keeps the pace even and each workspace open only once.

        The training methods go one by one, since some have one model for many domains.
        """
        splits = sorted(self._splits, key=lambda split: split.domain)
        trained = [name for name in self.methods if METHODS[name].group == "trained"]
        others = [name for name in self.methods if name not in trained]
        by_model = sorted(splits, key=lambda split: (split.seed, split.test[0].language))
        for split, task, method in (
            *product(splits, self.tasks, others),
            *((s, t, m) for t, m, s in product(self.tasks, trained, by_model)),
        ):
            for order in range(METHODS[method].repeats(self.protocol)):
                cell = Cell(task, method, split, order)
                yield replace(cell, done=done & set(map(cell.sample_id, split.test)))

    def _shared(self, cells: Sequence[Cell]) -> Shared:
        def needing(need: str) -> list[Split]:
            return [cell.split for cell in cells if METHODS[cell.method].needs == need]

        repos = {record.domain("repo") for split in needing("tree") for record in split.test}
        trees = {repo: tree_of(self.corpus, repo) for repo in repos}
        training = self._training() if needing("training") else []
        device = training_device()
        tuned = replace(self.choice, model=self.protocol.plan.model, device=device, endpoint="")
        return Shared(self.protocol, self.choice, training, trees, tuned, self._splits)

    def _training(self) -> list[Record]:
        """A corpus with nothing outside its tested domains borrows the default's training set."""
        pool = training_pool(self.corpus.records, self._splits, self.protocol)
        if len(pool) >= self.protocol.demonstrations:
            return pool
        return training_pool(load_corpus([DEFAULT]).records, self._splits, self.protocol)


def run_cell(shared: Shared, cell: Cell) -> Iterator[Sample]:
    work = Work(shared, cell)
    for answer in METHODS[cell.method].answer(work):
        record = answer.record
        if cell.sample_id(record) not in cell.done:
            yield Sample(
                id=cell.sample_id(record),
                task=cell.task,
                method=cell.method,
                domain=cell.split.domain,
                record=record.id,
                name=record.name,
                language=record.language,
                source=work.task.source(record),
                reference=work.task.reference(record),
                output=answer.output,
                prompts=answer.prompts,
                examples=[{"name": name, "summary": text} for name, text in answer.examples],
                details=answer.details,
            )
