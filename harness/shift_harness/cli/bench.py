"""`bench`."""

import shutil
import tempfile
from itertools import chain
from pathlib import Path

from docshift.cli.output import Output
from docshift.errors import SettingsError
from docshift.extras import require_torch
from docshift.models.choice import choose_model
from docshift.models.process.client import connect
from shift_harness.bench.editor import program
from shift_harness.bench.peers import PEERS, TORCH_PEER
from shift_harness.bench.product import Release
from shift_harness.bench.rows import Row, described
from shift_harness.bench.scanning import scanning
from shift_harness.bench.writing import FASTEST, WritingBench
from shift_harness.cli.common import among
from shift_harness.corpus.packages import load_packages, manifest
from shift_harness.inputs import require
from shift_harness.report.terminal import table

_FOR_DOCS = ("moment/luxon", "celery/kombu")
_FOR_SCANNING = ("celery/celery", "celery/kombu", "networkx/networkx", "pytest-dev/pytest")


def run_bench(
    output: Output,
    model: str | None,
    docs: int,
    folder: int,
    functions: list[int],
    peers: list[str] | None,
    folder_peers: list[str] | None,
    baseline: str | None,
    as_json: bool,
) -> None:
    peers, folder_peers = _chosen_peers(peers or [], folder_peers or [], docs, folder)
    if baseline and not shutil.which(baseline):
        raise SettingsError(f"cannot run {baseline}: give --baseline a `docshift` executable")
    choice = choose_model(model)
    if choice.device != "cpu":
        raise SettingsError("the peers run on the CPU: set DOCSHIFT_DEVICE=cpu, and no endpoint")
    if docs or folder:
        require("gguf", "bench")  # The peers need it, and they are timed last.
        connect(choice, output.downloading)
    packages = [each for each in manifest() if each.repo in _FOR_DOCS + _FOR_SCANNING]
    corpus, rows = load_packages(packages, output.counter("Mining packages")), []
    with tempfile.TemporaryDirectory() as name:
        # Caches of their own keep the user's indexes, ledger and model process out of it.
        scratch = Path(name).resolve()
        ours = Release(program("docshift") or "docshift", scratch / "cache", choice.model)
        other = Release(baseline, scratch / "baseline-cache") if baseline else None
        writing = WritingBench(corpus, _FOR_DOCS, choice, ours, other, scratch, output.note)
        with ours.running():
            for row in chain(
                writing.singles(docs, peers) if docs else (),
                writing.folder(folder, folder_peers) if folder else (),
                scanning(corpus, _FOR_SCANNING, list(filter(None, functions)), scratch),
            ):
                rows.append(row)
                if as_json:
                    output.record(row)
    if not as_json:
        output.show(table(f"{choice.model}, {choice.threads} threads", list(map(_line, rows))))


def _chosen_peers(
    peers: list[str], folder_peers: list[str], docs: int, folder: int
) -> tuple[list[str], list[str]]:
    """Give the peers for single docs, and those for the folder."""
    singly = among("peer", peers, PEERS)
    together = among("peer", folder_peers, [*PEERS, FASTEST]) or singly
    if folder and not docs and together == [FASTEST]:
        raise SettingsError("the fastest peer is found on single docs; name one, or raise --docs")
    # A peer that was not asked for, and is not installed, is left out with a note.
    if (docs and "transformers" in singly) or (folder and "transformers" in together):
        require_torch(TORCH_PEER)
    return singly or list(PEERS), together or list(PEERS)


def _line(row: Row) -> dict[str, str]:
    def figure(name: str, value: float) -> str:
        return described(value, row["unit"], row.get("tokens", {}).get(name, {}))

    others = (f"{name} {figure(name, value)}" for name, value in row["others"].items())
    return {
        "measure": row["measure"],
        "docshift": figure("docshift", row["docshift"]),
        "against": "\n".join(others),
        "times better": f"{row['ratio']:.2f}" if row["ratio"] else "",
    }
