"""`corpus`."""

from pathlib import Path

from docshift.cli.output import Output
from docshift.errors import SettingsError
from shift_harness.corpus.files import write_records
from shift_harness.corpus.load import DEFAULT, load_corpus
from shift_harness.corpus.record import Corpus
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
