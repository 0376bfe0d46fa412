import json
import shutil
import sys
from dataclasses import asdict

import numpy as np
import pytest
from made_up import record

from docshift.retrieval.bank import corpus as corpus_bank
from docshift.retrieval.bank.audiences import paths_for
from docshift.retrieval.search import Query
from docshift.retrieval.sources import Sources
from docshift.workspace.index.vectors import Vectors
from shift_harness.corpus.files import write_records
from support import (
    SMALL_MODEL,
    FakeModel,
    documented_module,
    draft,
    find,
    make_repo,
    make_tree,
    open_workspace,
    parse,
    records,
    retrieved,
    run_docshift,
    run_harness,
)

BARE = {"a.py": "def get_aaad(keyaaad):\n    return bodyaaad(keyaaad, 1)\n"}


def test_a_corpus_becomes_the_bank_but_never_for_its_own_repository(tmp_path, own_cache):
    write_records([record(number) for number in range(9)], tmp_path / "corpus.jsonl")
    done = run_harness("bank", "--corpus", tmp_path / "corpus.jsonl", "--json")
    assert records(done.stdout) == [{"examples": 9, "search": "exact"}]

    other = make_repo(tmp_path / "one", BARE, "git@example.com:me/other.git")
    first = draft(other, "a.py", "get_aaad").examples[0]
    assert (first.origin, first.name) == ("bank", "get_aaad")
    same = make_repo(tmp_path / "two", BARE, "git@example.com:me/tools.git")
    assert not any("acme" in e.path for e in retrieved(same, "a.py", "get_aaad"))

    assert run_harness("bank", "--remove").returncode == 0
    assert corpus_bank.open_banks("", print) == []


SECRET = {"vault.py": documented_module("secret", 6)}
# A near-duplicate of one of them. Prompts show no other example of the bank.
ASKING = {"a.py": "def open_secret_0(secret):\n    return secret.open(7)\n"}
REMOTES = {
    "colleague": "https://example.com/Acme/shop",
    "other org": "git@example.com:rival/shop.git",
    "other host": "git@example.org:acme/shop.git",
    "no remote": None,
}


@pytest.fixture
def workspaces(tmp_path, own_cache):
    return {name: make_repo(tmp_path / name, ASKING, url) for name, url in REMOTES.items()}


def offered(workspaces, text):
    """Name the workspaces for which retrieval finds some text of the bank."""
    found = {name: retrieved(root, "a.py", "open_secret_0") for name, root in workspaces.items()}
    return [name for name in found if any(text in e.path + e.doc.summary for e in found[name])]


def served(workspaces, text="the secret in room"):
    """Name the workspaces whose prompts show the secret. No other may even retrieve it."""
    models = {name: FakeModel() for name in workspaces}
    for name, root in workspaces.items():
        draft(root, "a.py", "open_secret_0", models[name])
    shown = [name for name, model in models.items() if text in "".join(model.prompts)]
    assert shown == offered(workspaces, text)
    return shown


def bank(*arguments):
    done = run_harness("bank", *arguments)
    assert done.returncode == 0, done.stderr
    return done


def audiences():
    return {row["repo"]: row["audience"] for row in records(bank("--list", "--json").stdout)}


@pytest.mark.parametrize("exported", [False, True])
def test_a_checkout_serves_only_its_org_and_a_data_set_everyone(tmp_path, workspaces, exported):
    source = make_repo(tmp_path / "vault", SECRET, "git@example.com:acme/vault.git")
    if exported:
        run_harness("corpus", "--corpus", source, "--export", tmp_path / "vault.jsonl")
        source = tmp_path / "vault.jsonl"
    write_records([record(number) for number in range(9)], tmp_path / "data.jsonl")
    done = bank("--corpus", source, "--corpus", tmp_path / "data.jsonl")
    assert "acme/vault serves only repositories of example.com/acme" in done.stderr
    assert served(workspaces) == ["colleague"]
    assert offered(workspaces, "acme/tools/") == ["other org", "other host", "no remote"]


def test_a_checkout_without_a_remote_serves_nobody_until_it_is_shared(tmp_path, workspaces):
    assert "no org" in bank("--corpus", make_repo(tmp_path / "vault", SECRET)).stderr
    assert served(workspaces) == []
    bank("--share", "local/*", "--with", "public")
    assert served(workspaces) == list(workspaces)

    running, parsed = Sources(open_workspace(workspaces["other org"]), print), parse(ASKING["a.py"])
    query = Query.of("a.py", parsed, find(parsed, "open_secret_0"))
    assert any("vault" in hit.example.path for hit in running.hits(query, 4))
    bank("--share", "local/vault", "--with", "Example.org/acme")
    assert not any("vault" in hit.example.path for hit in running.hits(query, 4))
    assert served(workspaces) == ["other host"]


def test_an_old_bank_is_kept_whole_and_serves_only_what_is_known_to_be_public(
    own_cache, own_process, workspaces
):
    package = {"box.py": documented_module("box", 6)}
    make_tree(own_cache / "corpus" / "0123" / "boxes", package)
    root = own_cache / "bank-1" / "files"
    make_tree(root / "pub" / "boxes", package)
    make_tree(root / "fork" / "boxes", package | SECRET)
    make_tree(root / "acme" / "vault", SECRET)
    before = {file: file.read_bytes() for file in root.rglob("*.py")}

    assert served(workspaces) == []
    assert offered(workspaces, "the box in room") == list(workspaces)
    shutil.rmtree(own_cache / "corpus")
    assert audiences() == {"acme/vault": "unknown", "fork/boxes": "unknown", "pub/boxes": "public"}
    done = run_docshift(
        "write", "--diff", "--model", SMALL_MODEL, "a.py", cwd=workspaces["colleague"]
    )
    assert done.stderr.count("keeps acme/vault and 1 more out of prompts") == 1

    bank("--share", "acme/vault", "--with", "example.com/acme")
    assert served(workspaces) == ["colleague"]
    assert {file: file.read_bytes() for file in root.rglob("*.py")} == before


def test_an_old_export_may_be_private(tmp_path, own_cache):
    fields = {"format": 1, **asdict(record(0))}
    del fields["audience"]
    (tmp_path / "old.jsonl").write_text(json.dumps(fields))
    assert "may be private" in bank("--corpus", tmp_path / "old.jsonl").stderr
    assert audiences() == {"acme/tools": "unknown"}


def test_a_file_in_the_folders_of_two_audiences_is_the_private_ones():
    known = {"a/b": "public", "a/b/c": "host/a", "X/y": "host/x", "x/y": "other/x"}
    paths = ["a/b/1.py", "a/b/c/2.py", "x/y/3.py", "not/listed/4.py"]
    found = {each: paths_for(each, known, paths) for each in known.values()}
    assert found == {"public": paths[:1], "host/a": paths[1:2], "host/x": [], "other/x": []}


@pytest.mark.parametrize(
    "arguments", ["--share a/b", "--with public", "--share a/b --with acme", "--share a --with x/y"]
)
def test_a_wrong_share_changes_nothing(own_cache, arguments):
    assert run_harness("bank", *arguments.split()).returncode == 2
    assert not corpus_bank.bank_root().exists()


@pytest.fixture
def embedded(tmp_path):
    source = "".join(f'def f{n}():\n    """Give a number."""\n    return {n}\n' for n in range(300))
    workspace, rng = (
        open_workspace(make_tree(tmp_path, {"a.py": source})),
        np.random.default_rng(0),
    )

    def embed(texts):
        rows = rng.normal(size=(len(texts), 16)).astype(np.float32)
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
