"""`score`."""

from pathlib import Path

from docshift.cli.output import Output
from docshift.errors import SettingsError
from shift_harness.corpus.fragment import LANGUAGES
from shift_harness.metrics.bootstrap import Tally
from shift_harness.metrics.files import read_pairs
from shift_harness.metrics.tasks import METRICS
from shift_harness.report.scores import scores_of
from shift_harness.report.terminal import figure, table

_CLUSTERS = 1000  # at most. The files name no domains, so samples are assigned round-robin.


def score_files(
    output: Output, task: str, language: str, predictions: Path, references: Path, as_json: bool
) -> None:
    metrics = {name: metric for name, metric in METRICS[task].items() if name != "parroted"}
    if "codebleu" in metrics and language not in LANGUAGES:
        raise SettingsError(f"{task} needs --language, one of {', '.join(LANGUAGES)}")
    pairs = read_pairs(task, language, predictions, references)
    tally = Tally(metrics, {str(n): pairs[n::_CLUSTERS] for n in range(min(len(pairs), _CLUSTERS))})
    scored, signature = scores_of(tally), f"language:{language or 'any'}|{tally.signature}"
    if as_json:
        output.record({"task": task, **scored, "samples": len(pairs), "signature": signature})
        return
    rows = [
        {"metric": name, "score [95%]": figure(value, scored["intervals"][name], ".2f")}
        for name, value in scored["scores"].items()
    ]
    output.show(table(f"{task}: {len(pairs)} samples", rows))
    output.table({"signature": signature})
