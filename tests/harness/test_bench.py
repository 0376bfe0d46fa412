import subprocess
import sys

from shift_harness.cli import bench
from shift_harness.corpus.packages import manifest
from support import SMALL_MODEL, records, require

# The real command, with small packages and with short answers from the peers.
SMALL_BENCH = """
from shift_harness.bench import peers
from shift_harness.cli import app, bench

bench._FOR_DOCS, bench._FOR_SCANNING = ("tj/commander.js", "psf/requests"), ("psf/requests",)
peers._DOC_TOKENS = 8
app.main()
"""


def test_every_peer_and_measure_runs_on_a_real_model():
    require("llama-server")
    options = f"bench --model {SMALL_MODEL} --docs 2 --folder 2 --functions 0 --json"
    command = [sys.executable, "-c", SMALL_BENCH, *options.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    rows = records(done.stdout)
    peers = ["llama.cpp", "openvino", "transformers"]
    assert [list(row["others"]) for row in rows] == [*[peers] * 4, ["idle"], *[["pydoclint"]] * 3]
    assert "(0 declined)" in rows[0]["measure"]
    assert all(row["ratio"] == min(row["others"].values()) / row["docshift"] for row in rows)


def test_the_benchmarks_own_packages_are_in_the_corpus():
    assert {*bench._FOR_DOCS, *bench._FOR_SCANNING} <= {package.repo for package in manifest()}
