"""`docshift cache`, and the eviction that happens unasked."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from docshift.cache import digest
from docshift.workspace.index import eviction
from docshift.workspace.index.store import VERSION
from docshift.workspace.workspace import Workspace
from support import documented_module, make_tree, records, run_docshift

HOLD_OPEN = """
import pathlib, sys
from docshift.workspace.index.database import Database
database = Database(pathlib.Path(sys.argv[1]), "CREATE TABLE IF NOT EXISTS t (a);")
print("open", flush=True)
input()
database.rows("INSERT INTO t VALUES (1)")
"""
STORED = ["ledger/x.sqlite", "adapters/a-1/card.json", "bank-1/files/a/b/c.py", "index-1/notes.txt"]


def indexed(folder):
    """Index a new workspace in a process that then ends, and give the index's file."""
    root = make_tree(folder, {"a.py": documented_module("box", 3)})
    assert run_docshift("index", "--no-vectors", root).returncode == 0
    return next(Path(row["path"]) for row in listed() if row["workspace"] == str(root))


def listed(*options):
    done = run_docshift("cache", "--json", *options)
    assert done.returncode == 0, done.stderr
    return records(done.stdout)


def of_format(cache, version):
    name = f"index-{version}/{digest('org')}/{digest('root')}"
    make_tree(cache, {f"{name}.sqlite": "", f"{name}.root": '"/work"', f"{name}.sqlite.lock": ""})
    return cache / f"{name}.sqlite"


def age(path, days):
    os.utime(path, (time.time() - days * 24 * 3600,) * 2)


def test_the_listing_adds_up_and_cleaning_keeps_what_is_needed(tmp_path, own_cache):
    live, gone = indexed(tmp_path / "live"), indexed(tmp_path / "gone")
    shutil.rmtree(tmp_path / "gone")
    old, newer = of_format(own_cache, VERSION - 1), of_format(own_cache, VERSION + 1)
    converted = own_cache / "converted" / digest("model")
    make_tree(own_cache, dict.fromkeys(STORED[:3], "mine"))
    make_tree(converted, {"model.onnx": "weights"})

    rows = listed()
    assert sum(row["bytes"] for row in rows) == eviction.disk_size(own_cache)
    stale = {row["path"]: row["state"] for row in rows if row["stale"]}
    assert stale == {str(gone): "deleted", str(old): "old format"}
    assert f"{tmp_path / 'gone'} (deleted)" in run_docshift("cache").stdout

    make_tree(own_cache, {STORED[3]: "mine"})
    assert {row["path"] for row in listed("--clean") if row["removed"]} == set(stale)
    assert not old.parents[1].exists() and not list(gone.parent.glob(f"{gone.stem}*"))
    assert {row["path"] for row in listed("--clean", "--all")} == {str(live), str(converted)}
    assert newer.exists()
    assert [(own_cache / name).read_text() for name in STORED] == ["mine"] * 4


def test_eviction_happens_with_a_new_workspace_and_otherwise_daily(tmp_path, own_cache):
    first = indexed(tmp_path / "first")
    shutil.rmtree(tmp_path / "first")
    indexed(tmp_path / "second")
    assert not first.exists()

    old = of_format(own_cache, VERSION - 1)
    Workspace(tmp_path / "second")
    assert old.exists()
    age(own_cache / f"index-{VERSION}" / "evicted", 2)
    Workspace(tmp_path / "second")
    assert not old.exists()


def test_an_index_that_an_older_release_has_open_stays(own_cache):
    old = of_format(own_cache, VERSION - 1)
    command = [sys.executable, "-c", HOLD_OPEN, old]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        assert [row["removed"] for row in listed("--clean")] == [False]
        holder.communicate(b"\n")
    assert holder.returncode == 0
    assert [row["removed"] for row in listed("--clean")] == [True]


def test_an_index_that_this_process_has_open_stays(tmp_path, own_cache):
    workspace = Workspace(make_tree(tmp_path / "gone", {"a.py": documented_module("box", 3)}))
    workspace.refresh()
    shutil.rmtree(workspace.root)
    eviction.evict_if_due(grown=True)
    listed("--clean")
    assert workspace.index.file.exists() and workspace.index.count() == 3


@pytest.mark.parametrize(("days", "kept"), [(80, True), (100, False)])
def test_the_index_of_an_unmounted_drive_waits_for_it(tmp_path, own_cache, days, kept):
    index = indexed(tmp_path / "drive" / "project")
    note = index.with_suffix(".root")
    note.write_text(json.dumps(json.loads(note.read_text()) | {"mount": str(tmp_path / "drive")}))
    shutil.rmtree(tmp_path / "drive" / "project")
    age(note, days)
    assert listed()[0]["state"] == "unreachable"
    listed("--clean")
    assert index.exists() == kept


def test_only_old_scratch_goes_and_never_the_last_copy_of_a_bank(own_cache):
    names = [f"{each}/.docshift-abcd1234.tmp" for each in ("converted", "adapters", "bank-1")]
    for name in [*names, "adapters/.just_now"]:
        make_tree(own_cache / name, {"old/file": "data"})
    for name in names:
        age(own_cache / name, 2)
    assert [row["path"] for row in listed("--clean")] == [str(own_cache / n) for n in names[:2]]


def test_a_garbled_index_is_deleted_too(own_cache):
    of_format(own_cache, VERSION).write_bytes(b"\xff" * 5000)
    assert [(row["state"], row["removed"]) for row in listed("--clean")] == [("damaged", True)]


def test_an_absent_cache_is_empty_and_all_needs_clean(tmp_path):
    done = run_docshift("cache", DOCSHIFT_CACHE_DIR=str(tmp_path / "none"))
    assert (done.returncode, done.stdout, (tmp_path / "none").exists()) == (0, "", False)
    assert run_docshift("cache", "--all").returncode == 2
