"""Training as a user starts it: on a real model and a real package, and from an editor."""

import asyncio
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import filelock
import numpy as np
import psutil
import pytest
from lsprotocol import types
from safetensors.numpy import load_file

import tiny_models
from docshift.adapters import store as adapter_store
from docshift.adapters.card import Verdict, write_card
from docshift.adapters.training.checkpoint import load_checkpoint, save_checkpoint
from docshift.models.files import TENSORS
from docshift.models.runtimes.lora import write_weights
from shift_harness.bench.editor import Editor, running_editor
from support import (
    DOCSHIFT,
    SMALL_MODEL,
    documented_module,
    make_repo,
    make_tree,
    records,
    run_docshift,
    stop_model_process,
    wait_until,
)

NEW = """
def held_for(lock, now):
    return now - lock.acquired_at

def forget(path, registry):
    registry.pop(path, None)

def is_expired(lease, clock):
    return lease.deadline < clock()
"""


async def docs_in(roots):
    """Ask one new server for the same docs in each workspace, in turn."""
    async with running_editor() as editor:
        uris = [await editor.show(root / "new.py") for root in roots]
        for line in (0, 3, 6):
            for uri in uris:
                await editor.write_doc(uri, line)
        asked = (editor.protocol.send_request_async("docshift/status", {"uri": u}) for u in uris)
        ids = [status.adapter for status in await asyncio.gather(*asked)]
    return [
        (id_, [each.edits[0].new_text for each in editor.edits if each.text_document.uri == uri])
        for id_, uri in zip(ids, uris, strict=True)
    ]


async def test_a_real_packages_adapter_is_cached_and_serves_it_alone_after_a_restart(
    tmp_path, own_process, monkeypatch
):
    monkeypatch.setenv("DOCSHIFT_MODEL", SMALL_MODEL)
    roots = [tmp_path / "one", tmp_path / "two"]
    for root in roots:
        shutil.copytree(Path(filelock.__file__).parent, root / "filelock")
        make_repo(root, {"new.py": NEW}, f"https://example.com/{root.name}/filelock")
    (first,) = records(run_docshift("adapt", roots[0], "--minutes", 0.4, "--json").stdout)
    gained = first["after"] > first["before"]
    assert (first["trained"], first["source"], first["steps"] > 0) == (True, "own", True)
    assert first["active"] == (gained and first["parroted_after"] <= first["parroted_before"])
    again = run_docshift("adapt", roots[0], "--json")
    assert records(again.stdout) == [first | {"trained": False}]
    assert f"{first['before']:.1f} without it and {first['after']:.1f} with it" in again.stderr

    # So short a run may neither have helped nor changed a word, so switch it on and add noise.
    (adapter,) = adapter_store.stored(pytest.fail)
    card = replace(adapter.card, verdict=Verdict(6, 0, 1, 0, 0))
    rng, tensors = np.random.default_rng(0), load_file(adapter.folder / TENSORS)
    noisy = {name: t + rng.normal(0, 0.1, t.shape).astype(t.dtype) for name, t in tensors.items()}
    with adapter_store.scratch_folder() as scratch:
        write_weights(scratch, noisy, card.model, card.alpha)
        write_card(scratch, card)
        adapter = adapter_store.keep(scratch)
    stop_model_process()
    adapted, plain = await docs_in(roots)
    assert (adapted[0], plain[0]) == (adapter.id, None)
    assert adapted[1] != plain[1] and len(plain[1]) == 3
    adapter_store.remove(adapter.folder)
    assert await docs_in(roots[1:]) == [plain]


@pytest.fixture
def root(tmp_path, own_cache, monkeypatch):
    monkeypatch.setenv("DOCSHIFT_MODEL", str(tiny_models.qwen(tmp_path / "model", width=64)))
    return make_repo(tmp_path / "lamps", {"lamps.py": documented_module("lamp", 44)})


def test_a_killed_run_was_at_low_priority_and_alone_and_is_resumed(root, own_cache):
    with subprocess.Popen([DOCSHIFT, "adapt", root]) as process:
        (checkpoint,) = wait_until(lambda: list(own_cache.glob("training/*.safetensors")), 120)
        running = psutil.Process(process.pid)
        running.suspend()
        niceness, second = running.nice(), run_docshift("adapt", root)
        process.kill()
    assert (niceness >= 15, "being trained already" in second.stderr) == (True, True)
    assert not adapter_store.folders()
    state, metadata = load_checkpoint(checkpoint)
    save_checkpoint(
        checkpoint, state, metadata | {"before": dict.fromkeys(metadata["before"], (99, 0))}
    )
    (fields,) = records(run_docshift("adapt", root, "--json").stdout)
    assert (fields["before"], fields["steps"], fields["active"]) == (99, 12, False)
    assert not list(own_cache.glob("training/*.safetensors")) + list(own_cache.glob("adapters/.*"))


async def test_the_editor_shows_progress_cancels_and_goes_on(root):
    editor, reports = Editor(), asyncio.Queue()
    editor.feature(types.PROGRESS)(lambda params: reports.put_nowait(params))
    editor.feature(types.WINDOW_WORK_DONE_PROGRESS_CREATE)(lambda params: None)
    await editor.start_io(DOCSHIFT, "serve")
    window = types.WindowClientCapabilities(work_done_progress=True)
    await editor.initialize_async(types.InitializeParams(types.ClientCapabilities(window=window)))
    params = types.ExecuteCommandParams("docshift.trainAdapter", [{"uri": root.as_uri()}])
    running = asyncio.ensure_future(editor.workspace_execute_command_async(params))
    while "min left" not in str((report := await asyncio.wait_for(reports.get(), 120)).value):
        pass
    editor.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(report.token))
    await running
    assert not [each for each in editor.process.children() if "worker" in str(each.cmdline())]
    await editor.workspace_execute_command_async(params)
    assert not any("libtorch" in each.path for each in editor.process.memory_maps())
    await editor.leave()
    assert "was stopped" in editor.messages[0]
    assert "held-out functions, BLEU is" in editor.messages[1]


def test_a_workspace_without_docs_trains_on_retrieved_examples(root, tmp_path):
    bare = make_tree(tmp_path / "bare", {"new.py": NEW})
    (fields,) = records(run_docshift("adapt", bare, "--minutes", 0.1, "--json").stdout)
    assert (fields["trained"], fields["source"], fields["held_out"] >= 6) == (
        True,
        "retrieved",
        True,
    )


@pytest.mark.parametrize(
    ("arguments", "variables", "status", "message"),
    [
        (["--scope", "org"], {}, 2, "no remote"),
        ([], {"DOCSHIFT_ENDPOINT": "http://localhost:9/v1"}, 2, "needs a local model"),
        ([], {"DOCSHIFT_ADAPTER_MB": "lots"}, 2, "whole number"),
        ([], {}, 1, "too few docs"),
    ],
)
def test_what_cannot_be_trained_is_refused(tmp_path, arguments, variables, status, message):
    root = make_tree(tmp_path, {"a.go": "package a\n\nfunc A() {}\n"})
    result = run_docshift("adapt", root, *arguments, DOCSHIFT_MODEL=SMALL_MODEL, **variables)
    assert (result.returncode, message in result.stderr) == (status, True), result.stderr
