"""`audit` and its subcommands."""

import re
import sys
from collections.abc import Iterable
from dataclasses import asdict
from itertools import product
from pathlib import Path

from docshift.cache import cache_root
from docshift.cli.output import Output
from docshift.cli.skipped import counted
from docshift.errors import SettingsError
from docshift.models.choice import choose_model
from docshift.models.interface import Slot
from shift_harness.audit.docs import FORMAT_VERSION, read_docs
from shift_harness.audit.draw import draw
from shift_harness.audit.judge import Judge
from shift_harness.audit.label_files import Label, file_for, load_labels, row_of, save_labels
from shift_harness.audit.labelling import RUBRIC, question, read_answers, unlabelled
from shift_harness.audit.samples import HALVES, SAMPLES, pinned
from shift_harness.audit.scores import scores
from shift_harness.audit.stored import write_rows
from shift_harness.audit.writing import write_docs
from shift_harness.cli.common import among, ready, run_for
from shift_harness.groups import group_by
from shift_harness.inputs import DataError, read_lines
from shift_harness.report.audit import audit_tables
from shift_harness.runs.answers import CachedModel, code_digest, model_revision, short_name
from shift_harness.runs.log import Run


def _halves(sample: str, half: str) -> list[tuple[str, str]]:
    return list(product(among("sample", [sample], SAMPLES), among("half", [half], HALVES)))


def draw_samples(out: Path, checkouts: Path | None) -> None:
    if out.exists():
        raise SettingsError(f"{out}: exists already; name a new file")
    write_rows(out, (asdict(s) for each in _halves("all", "all") for s in draw(*each, checkouts)))


def write_run(
    output: Output,
    sample: str,
    half: str,
    limit: int | None,
    model: tuple[str | None, str | None],  # its name and its endpoint
    cache: bool,
    checkouts: Path | None,
    out: Path | None,
) -> Run:
    """Write the docs that a run lacks. One run may hold any of the samples and halves."""
    choice = ready(choose_model(*model), output)
    settings = {
        "audit": FORMAT_VERSION,
        "model": short_name(choice.model),
        "revision": model_revision(choice),
        "device": choice.device,
        "endpoint": choice.host,
        "product": code_digest(harness=False),
        "cache": cache,
    }
    run = run_for(output, out, "audit", settings)
    with run.appending(settings) as append:
        finished = {each.id for each in run.samples()}
        chosen = (symbol for each in _halves(sample, half) for symbol in pinned(*each)[:limit])
        pending = [symbol for symbol in chosen if symbol.id not in finished]
        cached = CachedModel(choice, reuse=cache)
        if pending and not cache:
            cached.fill("Load", [Slot(" the model.", 1)])  # so that no doc's time includes that
        for done, doc in enumerate(write_docs(pending, cached, checkouts), 1):
            append(doc.as_sample())
            output.counter("Docs")(done, len(pending))
    return run


def connect_judge(url: str, model: str) -> Judge:
    return Judge(choose_model(model, url).endpoint, model)


class Audit:
    """The docs of a run, or of some of its halves, with the labels that there are."""

    def __init__(
        self,
        output: Output,
        folder: Path,
        own_labels: Path,
        sample: str = "all",
        half: str = "all",
        limit: int | None = None,
    ) -> None:
        self._output, self._run, self._own = output, Run(folder), own_labels
        self._labels = load_labels(own_labels)
        by_id = {doc.symbol.id: doc for doc in read_docs(self._run)}
        symbols = (symbol for each in _halves(sample, half) for symbol in pinned(*each)[:limit])
        self._docs = [by_id[symbol.id] for symbol in symbols if symbol.id in by_id]
        if not self._docs:
            raise DataError(f"{folder}: has no doc of that sample and half; run `audit` for them")

    def show(self, part: str, as_json: bool) -> None:
        share = re.fullmatch(r"([0-9]+)/([0-9]+)", part.strip())
        if not share or not 1 <= int(share[1]) <= int(share[2]):
            raise SettingsError(f"--part must be like 2/3, the second of three, not `{part}`")
        # The shares are of all the docs, so that they stay the same while labels come in.
        docs = self._docs[int(share[1]) - 1 :: int(share[2])]
        pending = list(unlabelled(docs, self._labels))
        if pending and not as_json:
            self._print(RUBRIC)
        for doc, sentences in pending:
            file = str(cache_root() / doc.file)
            if as_json:
                listed = [{"id": each.id, **asdict(each)} for each in sentences]
                shown = {"file": file, "code": doc.code, "sentences": listed}
                self._output.record(asdict(doc.symbol) | shown)
            else:
                self._print(question(doc, sentences, file))
        count = sum(len(sentences) for _, sentences in pending)
        self._output.note(f"{counted(count, 'sentence')} to label.")

    def take(self, answers: Path | None, by: str) -> None:
        """Store the good lines, and name each bad one. A sentence may be labelled again."""
        typed = ((f"line {number}", line.rstrip()) for number, line in enumerate(sys.stdin, 1))
        lines = read_lines(answers) if answers and answers != Path("-") else typed
        labels, problems = read_answers(lines, (s for d in self._docs for s in d.sentences), by)
        for problem in problems:
            self._output.error(problem)
        self._store(labels)
        self._output.note(f"Stored {counted(len(labels), 'label')} in {self._own}.")
        self._note_unlabelled()

    def judge(self, judge: Judge) -> None:
        pending, stored = list(unlabelled(self._docs, self._labels)), 0
        for done, (doc, sentences) in enumerate(pending, 1):
            self._store(labels := judge.label(doc, sentences))
            stored += len(labels)
            if missing := [each.id for each in sentences if each.key not in self._labels]:
                left = f"the judge gave no label for {', '.join(missing)}"
                self._output.error(f"{doc.symbol.id}: {left}; ask again, or try a larger model")
            self._output.counter("Judging")(done, len(pending))
        self._output.note(f"Stored {counted(stored, 'label')} in {self._own}.")

    def report(self, as_json: bool) -> None:
        halves = group_by(self._docs, lambda doc: (doc.symbol.sample, doc.symbol.half))
        for half, docs in halves.items():
            scored, size = scores(docs, self._labels), len(pinned(*half))
            if as_json:
                self._output.record(scored | {"pinned": size, "settings": self._run.settings()})
            for table in () if as_json else audit_tables(scored):
                self._output.show(table)
            if len(docs) < size:
                self._output.note(f"{', '.join(half)}: this covers {len(docs)} of {size} symbols.")
        if cached := sum(doc.cached for doc in self._docs):
            left_out = f"The times leave out {counted(cached, 'doc')} with cached answers"
            self._output.note(f"{left_out}. --no-cache times them all.")
        self._note_unlabelled()

    def itemize(self, wanted: str, as_json: bool) -> None:
        """List the sentences that have a label, or the symbols that were declined."""
        for doc in self._docs:
            found = (self._labels.get(each.key) for each in doc.sentences)
            items = [
                (f"{e.sentence.id} {e.sentence}", {"id": e.sentence.id, **row_of(e)})
                for e in found
                if e and e.label == wanted
            ]
            if wanted == "declined" and doc.declined is not None:
                items = [("declined", {"symbol": doc.symbol.id, "reason": doc.declined})]
            file = str(cache_root() / doc.file)
            if items and not as_json:
                self._output.line(f"## {doc.symbol.name} at {file}:{doc.symbol.line}")
            for text, row in items:
                if as_json:
                    self._output.record(row | {"file": file})
                else:
                    self._output.line(text + (f"  <- {row['reason']}" if row.get("reason") else ""))
        self._note_unlabelled()

    def _store(self, labels: Iterable[Label]) -> None:
        files = {doc.symbol.id: file_for(doc.symbol, self._own) for doc in self._docs}
        for file, same in group_by(labels, lambda each: files[each.sentence.symbol]).items():
            save_labels(same, file)
            self._labels |= {each.sentence.key: each for each in same}

    def _note_unlabelled(self) -> None:
        if count := sum(len(new) for _, new in unlabelled(self._docs, self._labels)):
            advice = f"`shift-harness audit show {self._run.folder}` lists them, or give --judge"
            self._output.note(
                f"{counted(count, 'sentence')} with no label, not taken as true. {advice}."
            )

    def _print(self, text: str) -> None:
        for line in text.expandtabs(4).split("\n"):
            self._output.line(line)
