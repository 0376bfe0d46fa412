"""`corpus` and `bank`."""

import shutil
from pathlib import Path

from docshift.cli.output import Output
from docshift.errors import SettingsError
from docshift.models.choice import choose_model
from docshift.models.client import Encoder
from docshift.workspace import corpus_bank
from shift_harness.corpus.files import write_files, write_records
from shift_harness.corpus.load import DEFAULT, load_corpus
from shift_harness.corpus.record import Corpus
from shift_harness.corpus.trees import tree_of
from shift_harness.domains.paper import TABLE_1
from shift_harness.domains.splits import census
from shift_harness.report.terminal import table


def load(output: Output, sources: list[str] | None) -> Corpus:
    return load_corpus(sources or [DEFAULT], output.counter("Mining packages"))


def show_census(
    output: Output, sources: list[str] | None, threshold: int, export: Path | None, as_json: bool
) -> None:
    if export and export.exists():
        raise SettingsError(f"{export}: exists already")
    records = load(output, sources).records
    if export:
        write_records(records, export)
    rows = census(records, threshold)
    if as_json:
        for row in rows:
            output.record(row)
        return
    headings = ("domain", "training", f"training, ≥ {threshold}", f"test, ≥ {threshold}", "paper")
    lines = (
        [*row.values(), " / ".join(map(str, TABLE_1[str(row["granularity"])]))] for row in rows
    )
    named = [dict(zip(headings, line, strict=True)) for line in lines]
    output.show(table(f"{len(records):,} samples", named))


def make_bank(output: Output, sources: list[str] | None, remove: bool, as_json: bool) -> None:
    if remove:
        shutil.rmtree(corpus_bank.bank_root().parent)
        return
    corpus = load(output, sources).with_code()
    with corpus_bank.replacing() as root:
        for repo in corpus.repos:
            write_files(root / repo, tree_of(corpus, repo))
    bank, encoder = corpus_bank.CorpusBank(), Encoder(choose_model())
    bank.refresh(output.counter("Indexing"))
    encoder.download(output.downloading)
    bank.vectors.build(
        lambda texts: encoder.embed(texts, lambda: None), output.counter("Embedding")
    )
    fields = {"examples": bank.index.count(), "search": "exact"}
    if len(bank.vectors) > corpus_bank.LARGE:
        if bank.vectors.save_graph():
            fields["search"] = "hnswlib"
        else:
            output.note("A bank this large is searched faster with the `ann` extra installed.")
    (output.record if as_json else output.table)(fields)
