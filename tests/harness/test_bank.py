import sys

import numpy as np
import pytest
from made_up import record

from docshift.workspace import corpus_bank
from docshift.workspace.vectors import Vectors
from shift_harness.corpus.files import write_records
from support import draft, make_repo, make_tree, open_workspace, records, run_harness

BARE = {"a.py": "def get_aaad(key):\n    return bodyaaad(key)\n"}


def test_a_corpus_becomes_the_bank_but_never_for_its_own_repository(tmp_path, own_cache):
    write_records([record(number) for number in range(9)], tmp_path / "corpus.jsonl")
    done = run_harness("bank", "--corpus", tmp_path / "corpus.jsonl", "--json")
    assert records(done.stdout) == [{"examples": 9, "search": "exact"}]

    other = make_repo(tmp_path / "one", BARE, "git@example.com:me/other.git")
    first = draft(other, "a.py", "get_aaad").examples[0]
    assert (first.origin, first.name) == ("bank", "get_aaad")
    same = make_repo(tmp_path / "two", BARE, "git@example.com:me/tools.git")
    assert not any("acme" in e.path for e in draft(same, "a.py", "get_aaad").examples)

    assert run_harness("bank", "--remove").returncode == 0
    assert corpus_bank.open_bank() is None


@pytest.fixture
def embedded(tmp_path):
    source = "".join(f'def f{n}():\n    """Give a number."""\n    return {n}\n' for n in range(300))
    workspace, chance = (
        open_workspace(make_tree(tmp_path, {"a.py": source})),
        np.random.default_rng(0),
    )

    def embed(texts):
        rows = chance.normal(size=(len(texts), 16)).astype(np.float32)
        return [(row / np.linalg.norm(row)).tobytes() for row in rows]

    workspace.vectors.build(embed, lambda *_: None)
    (query,) = embed([""])
    return workspace, query, workspace.vectors.nearest(query, 10)


def test_the_graph_finds_what_exact_search_does(embedded, monkeypatch):
    workspace, query, exact = embedded
    assert workspace.vectors.save_graph()
    monkeypatch.delattr(Vectors, "_matrix")
    assert Vectors(workspace.index).nearest(query, 10) == pytest.approx(exact, abs=1e-5)
    assert len(Vectors(workspace.index).nearest(query, 1000)) == 300


@pytest.mark.parametrize("fault", ["garbled", "no hnswlib", "stale"])
def test_search_is_exact_where_the_graph_cannot_serve(embedded, monkeypatch, fault):
    workspace, query, exact = embedded
    workspace.vectors.save_graph()
    if fault == "garbled":
        workspace.index.file.with_suffix(".graph").write_bytes(b"\xff" * 5000)
    elif fault == "stale":
        workspace.index.database.rows("DELETE FROM examples WHERE id = ?", exact.popitem()[0])
    else:
        monkeypatch.setitem(sys.modules, "hnswlib", None)
    found = Vectors(workspace.index).nearest(query, 10)
    assert found.keys() >= exact.keys()
    assert (len(exact) == 10) == (found.keys() == exact.keys())
