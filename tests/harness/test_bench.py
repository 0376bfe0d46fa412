import subprocess
import sys

import pytest

from docshift.errors import SettingsError
from docshift.models.choice import choose_model
from docshift.models.download import locate, no_progress
from docshift.retrieval.retriever import Retriever
from docshift.writer.docs.prompt import primer
from shift_harness.bench import peers
from shift_harness.bench.gguf_export import export
from shift_harness.bench.prompts import Prompts
from shift_harness.bench.tokens import Task, Tokens
from shift_harness.bench.workload import Job
from shift_harness.cli import bench
from shift_harness.corpus.packages import manifest
from support import SMALL_MODEL, records, require

# The real command, on one small package, with a peer that only counts and no vectors to build.
SMALL_BENCH = """
from collections import Counter
from contextlib import nullcontext

from shift_harness.bench import peers, product
from shift_harness.cli import app, bench

bench._FOR_DOCS = bench._FOR_SCANNING = ("psf/requests",)
peers.PEERS["openvino"] = lambda setup: nullcontext(
    lambda tasks: Counter(written=sum(task.length for task in tasks))
)
product.Release.index = lambda *_: None
app.main()
"""

OVERRIDE = '''\
class Shape:
    def scaled(self, factor):
        """Make a larger copy.

        Args:
            factor: How many times larger.
        """


class Square(Shape):
    def scaled(self, factor):
        return Square(self.side * factor)
'''


@pytest.fixture(scope="module")
def model():
    return locate(SMALL_MODEL, no_progress)


@pytest.fixture(scope="module")
def gguf(model, tmp_path_factory):
    export(model, target := tmp_path_factory.mktemp("gguf") / "model.gguf")
    return target


def test_every_measure_runs_on_a_real_model():
    options = f"bench --model {SMALL_MODEL} --docs 1 --folder 2 --functions 0 --json"
    options += " --peer openvino --folder-peer fastest"
    command = [sys.executable, "-c", SMALL_BENCH, *options.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    rows = records(done.stdout)
    assert "(0 declined)" in rows[0]["measure"]
    timed = [row["tokens"] for row in rows if "tokens" in row]
    assert all(each["docshift"]["written"] == each["openvino"]["written"] > 0 for each in timed)
    median, _, rested, folder = (each["docshift"] for each in timed)
    assert 0 < median["read"] < 650, "the primer alone is longer"
    assert min(median["generated"], rested["generated"], folder["generated"]) > 0
    shares = [row["docshift"] for row in rows if row["unit"] == "%"]
    assert min(shares) > 0
    assert sum(shares) == pytest.approx(200)
    assert [0.1 < row["docshift"] < 2 for row in rows if row["unit"] == "GB"] == [True, True]
    assert [list(row["others"]) for row in rows[-3:]] == [["pydoclint"]] * 3
    compared = (row for row in rows if row["others"])
    assert all(row["ratio"] == min(row["others"].values()) / row["docshift"] for row in compared)


@pytest.mark.parametrize("name", peers.PEERS)
def test_a_peer_reads_only_what_is_new_and_writes_as_many_tokens_as_asked(name, model, gguf):
    if name == "llama.cpp":
        require("llama-server")
    shared = list(range(1000, 1032))  # one of OpenVINO's blocks
    setup = peers.Setup(model, gguf, 2, Task([*shared, 1], 1), together=2)
    with peers.PEERS[name](setup) as complete:
        together = [Task([*shared, 500, 501], 2), Task([*shared, 600, 601, 602], 4)]
        assert complete(together) == {"read": 5, "written": 6}
        assert complete([Task([*shared, 700], 2)]) == {"read": 1, "written": 2}


def test_a_peer_gets_the_products_prompt_and_evidence_even_for_an_inherited_doc(tmp_path):
    (tmp_path / "pyproject.toml").touch()
    (path := tmp_path / "shapes.py").write_text(OVERRIDE)
    job = Job(tmp_path, path, line=11, position=3)
    prompt = Prompts([job], Retriever(choose_model(), print)).texts[job]
    assert prompt.startswith(primer())
    assert prompt.endswith(
        "return Square(self.side * factor)\n"
        "What `Shape.scaled` does: Make a larger copy.\n"
        "Parameter `factor`: How many times larger.\n"
        "What `Square.scaled` does:"
    )


@pytest.mark.parametrize(
    ("delivered", "counted"),
    [
        ('"""Add.\n\n    Args:\n        x: One.\n    """\n    ', 'Add.\n\nArgs:\nx: One.\n"""'),
        ("/**\r\n   * Add.\r\n   */\r\n  ", "* Add.\n*/"),
    ],
)
def test_a_doc_is_counted_without_its_indentation_and_opening(model, delivered, counted):
    tokens = Tokens(model)
    assert tokens.in_doc(delivered) == len(tokens.task(counted, "").prompt)


def test_the_fastest_peer_needs_single_docs():
    with pytest.raises(SettingsError, match="found on single docs"):
        bench._chosen_peers([], ["fastest"], docs=0, folder=2)


def test_the_benchmarks_own_packages_are_in_the_corpus():
    assert {*bench._FOR_DOCS, *bench._FOR_SCANNING} <= {package.repo for package in manifest()}
