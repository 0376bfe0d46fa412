"""Things go wrong around a real command, and nothing is lost."""

import ast
import os
import random
import resource
import signal
import subprocess
import sys
import threading
import time
from itertools import count

import pytest

from docshift.errors import ModelError
from docshift.models import endpoint as client
from docshift.models.interface import Slot
from mock_endpoint import chunk, endpoint, politely
from shift_harness.bench.editor import running_editor
from support import (
    DOCSHIFT,
    document,
    documented_module,
    git,
    make_repo,
    make_tree,
    open_workspace,
    records,
    run_docshift,
    wait_until,
)

BARE = "def double(n):\n    return n * 2\n"


@pytest.fixture
def root(tmp_path, own_cache):
    return make_repo(tmp_path / "repo", {"peers.py": documented_module("box", 8), "new.py": BARE})


def has_doc(path):
    return bool(ast.get_docstring(ast.parse(path.read_text()).body[0]))


def killed_at(function, call, *arguments):
    """Run a command that is killed outright as it reaches some call of a function."""
    script = f"""
import itertools, os, docshift.workspace.index.store
from docshift.cli.app import main
real, calls = {function}, itertools.count(1)
{function} = lambda *given: os.kill(os.getpid(), 9) if next(calls) == {call} else real(*given)
main()"""
    assert subprocess.run([sys.executable, "-c", script, *arguments]).returncode == -signal.SIGKILL


def test_a_kill_during_a_save_leaves_the_file_and_in_the_end_no_scratch(root):
    with endpoint() as (options, _):
        killed_at("os.fsync", 1, "write", root, *options)
        assert (root / "new.py").read_text() == BARE
        (scratch,) = root.glob(".docshift-*")
        os.utime(scratch, (0, 0))
        assert run_docshift("write", root, *options).returncode == 0
    assert has_doc(root / "new.py") and not scratch.exists()


def test_a_kill_during_an_index_update_is_made_good(root):
    make_tree(root, {f"m{n}.py": documented_module(f"item{n}", 3) for n in range(30)})
    killed_at("docshift.workspace.index.store._store", 17, "status", root)
    assert open_workspace(root).index.count() == 98


@pytest.mark.parametrize("warm", [False, True])
def test_a_full_disk_is_one_line_and_loses_nothing(root, warm):
    (root / "new.py").write_text(text := BARE + f"x = '{'padding ' * 9}'\n" * 6000)
    limit = 400_000 if warm else 5000  # The source cannot be saved, or else the index.
    with endpoint() as (options, _):
        done = subprocess.run(
            [DOCSHIFT, "write", root, *options],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
            capture_output=True,
            text=True,
        )
        assert done.returncode == 1 and done.stderr.count("error:") == 1
        assert ("cannot save" if warm else "the cache") in done.stderr
        assert (root / "new.py").read_text() == text and not list(root.glob(".docshift-*"))
        assert run_docshift("write", root, *options).returncode == 0


def test_a_cache_that_cannot_be_written_is_named(root):
    done = run_docshift("check", root, DOCSHIFT_CACHE_DIR=str(root / "new.py"))
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "DOCSHIFT_CACHE_DIR moves it" in done.stderr


@pytest.mark.parametrize("seed", range(30))
def test_damage_anywhere_in_the_index_changes_no_doc(root, own_cache, seed):
    make_tree(root, {"more.py": documented_module("crate", 60)})
    wanted = document(root, "new.py", "double")
    (root / "new.py").write_text(BARE)
    index = open_workspace(root).index
    index.database.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    index.database.detach()
    data, chance = bytearray(index.file.read_bytes()), random.Random(seed)
    at = 4096 * (seed % (len(data) // 4096))
    data[at : at + 4096] = chance.randbytes(4096)
    index.file.write_bytes(data[: at + 100] if seed % 7 == 6 else data)
    index.file.with_suffix(".root").write_bytes(chance.randbytes(9))
    assert document(root, "new.py", "double") == wanted


def test_a_branch_switched_in_mid_run_keeps_its_files(root):
    git(root, "checkout", "-b", "other")
    make_tree(root, {"new.py": (theirs := BARE.replace("2", "3"))})
    git(root, "commit", "-am", "Differ")
    git(root, "checkout", "-")
    git(root, "add", make_tree(root, {"only_here.py": BARE}))
    git(root, "commit", "-m", "Add")
    once = threading.Lock()

    def switching(prompt):
        if once.acquire(blocking=False):
            git(root, "checkout", "other")
        return politely(prompt)

    with endpoint(switching) as (options, _):
        done = run_docshift("write", root, *options)
    assert done.returncode == 1 and "changed on disk" in done.stderr
    assert (root / "new.py").read_text() == theirs and not (root / "only_here.py").exists()


async def test_two_editors_and_two_commands_share_a_workspace(root, monkeypatch):
    make_tree(root, {f"new{n}.py": BARE.replace("double", f"double{n}") for n in range(12)})
    with endpoint() as (options, _):
        monkeypatch.setenv("DOCSHIFT_ENDPOINT", options[1])
        monkeypatch.setenv("DOCSHIFT_MODEL", "m")
        commands = [
            subprocess.Popen([DOCSHIFT, "write", root], stderr=subprocess.PIPE) for _ in "ab"
        ]
        async with running_editor() as one, running_editor() as two:
            for editor in (one, two):
                await editor.write_doc(editor.open((root / "unsaved.py").as_uri(), BARE), 0)
                assert "Work out the answer." in editor.edits[0].edits[0].new_text
        errors = [line for each in commands for line in each.communicate()[1].splitlines()]
    assert all(b"changed on disk" in line for line in errors if b"rror" in line)
    assert all(file.read_text().count('"""') == 2 for file in root.glob("new*.py"))
    (status,) = records(run_docshift("status", root, "--json").stdout)
    assert status["examples"] == 8


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (429, "answered 429"),
        ([], "no usable summary"),
        ([chunk("")], "no usable summary"),
        ([chunk(" Work out the", None)], "no usable summary"),
        ([chunk(" Work out the", "length")], "no usable summary"),
        (['data: {"choices": [{"te\n\n'], "failed"),
        (["<html>Sign in</html>"], "no usable summary"),
        (['data: {"error": {"message": "bad key s3cret"}}\n\n'], "bad key [key]"),
    ],
)
def test_a_bad_reply_writes_nothing(root, reply, cause):
    with endpoint(lambda _: reply) as (options, _):
        done = run_docshift("write", root, *options, DOCSHIFT_API_KEY="s3cret\n")
    assert done.returncode == 1 and cause in done.stderr and "Traceback" not in done.stderr
    assert (root / "new.py").read_text() == BARE


def test_a_passing_429_is_waited_out(root):
    calls = count()
    with endpoint(lambda prompt: politely(prompt) if next(calls) else 429) as (options, _):
        assert run_docshift("write", root, *options).returncode == 0
    assert has_doc(root / "new.py")


def trickle(_):
    while True:
        time.sleep(0.05)
        yield ": still here\n\n"


def test_an_endpoint_that_never_finishes_is_given_up(monkeypatch):
    monkeypatch.setattr(client, "_SECONDS", 0.3)
    with endpoint(trickle) as (options, _), pytest.raises(ModelError, match="took over"):
        client.Endpoint(options[1], "m").fill("", [Slot("a", 8)], lambda: None)


def test_an_interrupt_leaves_a_hanging_endpoint_and_keeps_the_finished_docs(root):
    (root / "new.py").write_text(BARE + BARE.replace("double", "stuck"))

    def answer(prompt):
        return trickle(prompt) if "`stuck`" in prompt else politely(prompt)

    with endpoint(answer) as (options, prompts):
        process = subprocess.Popen(
            [DOCSHIFT, "write", root, *options],
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        wait_until(lambda: any("`stuck`" in prompt for prompt in prompts))
        process.send_signal(signal.SIGINT)
        assert process.wait(60) != 0
    assert has_doc(root / "new.py")


def test_without_the_model_or_a_network_the_cause_is_named(root, tmp_path):
    done = run_docshift("write", root, HF_HUB_CACHE=str(tmp_path / "hub"), HF_HUB_OFFLINE="1")
    assert done.returncode == 1 and "not downloaded" in done.stderr
    assert (root / "new.py").read_text() == BARE


def test_a_killed_download_is_taken_up_again(tmp_path):
    script = """
import os, sys
from docshift.models.choice import ENCODER
from docshift.models.download import locate
print(locate(ENCODER, lambda _, done, total: done > int(sys.argv[1]) and os.kill(os.getpid(), 9)))
"""

    def download(most):
        environment = {**os.environ, "HF_HUB_CACHE": str(tmp_path)}
        command = [sys.executable, "-c", script, str(most)]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    assert download(5 * 10**6).returncode == -signal.SIGKILL
    folder = tmp_path / download(10**9).stdout.strip()
    assert (folder / "onnx" / "model_quantized.onnx").stat().st_size > 20 * 10**6
    (folder / "tokenizer.json").unlink()  # as if the weights had arrived first
    assert download(10**9).returncode == 0 and (folder / "tokenizer.json").exists()
