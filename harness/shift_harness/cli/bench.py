"""`bench`."""

import os
import tempfile
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path
from unittest.mock import patch

import psutil

from docshift.cli.output import Output
from docshift.errors import SettingsError
from docshift.extras import require_torch
from docshift.models.choice import choose_model
from docshift.models.process.client import connect
from shift_harness.bench.measures import Bench, Row
from shift_harness.bench.peers import PEERS, TORCH_PEER
from shift_harness.bench.product import model_process
from shift_harness.cli.common import among
from shift_harness.corpus.packages import load_packages, manifest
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
    as_json: bool,
) -> None:
    # Without --peer, a peer that is not installed is left out with a note.
    if docs and "transformers" in among("peer", peers or (), PEERS):
        require_torch(TORCH_PEER)
    choice, peers = choose_model(model), among("peer", peers or PEERS, PEERS)
    if choice.device != "cpu":
        raise SettingsError("the peers run on the CPU: set DOCSHIFT_DEVICE=cpu, and no endpoint")
    connect(choice, output.downloading)
    packages = [each for each in manifest() if each.repo in _FOR_DOCS + _FOR_SCANNING]
    corpus, rows = load_packages(packages, output.counter("Mining packages")), []
    with ExitStack() as stack:
        # A cache of its own keeps the user's indexes, ledger and model process out of it.
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        own = {"DOCSHIFT_CACHE_DIR": str(scratch / "cache"), "DOCSHIFT_MODEL": choice.model}
        stack.enter_context(patch.dict(os.environ, own))
        stack.callback(_stop_model_process)
        bench = Bench(corpus, choice, scratch, output.note)
        of_docs = bench.docs(_FOR_DOCS, docs, folder, peers) if docs else ()
        for row in chain(of_docs, bench.scanning(_FOR_SCANNING, list(filter(None, functions)))):
            rows.append(row)
            if as_json:
                output.record(row)
    if not as_json:
        output.show(table(f"{choice.model}, {choice.threads} threads", list(map(_line, rows))))


def _stop_model_process() -> None:
    with suppress(OSError, psutil.Error):
        model_process().kill()


def _line(row: Row) -> dict[str, str]:
    others = (f"{name} {value:.3g}" for name, value in row["others"].items())
    return {
        "measure": row["measure"],
        "docshift": f"{row['docshift']:.3g} {row['unit']}",
        "against": ", ".join(others),
        "times better": f"{row['ratio']:.1f}" if row["ratio"] else "",
    }
