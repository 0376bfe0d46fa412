import json
import os
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client
from pathlib import Path

import pytest
from filelock import FileLock
from huggingface_hub.constants import HF_HUB_CACHE

import tiny_models
from docshift.errors import Cancelled, ModelError
from docshift.models.choice import ENCODER, choose_model
from docshift.models.download import locate, no_progress
from docshift.models.interface import Slot
from docshift.models.process import __main__ as entry
from docshift.models.process.address import process_file
from docshift.models.process.client import connect, usage
from support import (
    SMALL_MODEL,
    make_tree,
    model_process,
    run_docshift,
    stop_model_process,
    wait_until,
)

pytestmark = pytest.mark.usefixtures("own_process")


def small():
    return connect(choose_model(SMALL_MODEL), lambda *_: None)


def count(model):
    return model.fill("one, two, three,", [Slot(" four,", 1)], lambda: None)


def test_callers_share_one_private_process_that_is_replaced_if_it_dies():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(count, [small()] * 3)) == [[" five"]] * 3
    first = model_process()
    assert count(small()) == [" five"]
    assert model_process() == first
    assert not any("libtorch" in mapped.path for mapped in first.memory_maps())

    address = json.loads(process_file("json").read_text())["at"]
    for path in (process_file("json"), Path(address).parent):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077
    with pytest.raises(AuthenticationError):
        Client(address, authkey=b"a guess")

    first.kill()
    assert count(small()) == [" five"]
    assert model_process() != first


def test_warming_up_reads_a_prefix_only_if_no_model_is_loaded():
    small().warm_up("one, two, three,")
    small().warm_up("something else")
    assert usage().read == 6
    assert count(small()) == [" five"]
    assert (usage().read, usage().written) == (8, 1)


def test_cancelling_stops_the_work():
    model = small()
    count(model)
    deadline = time.monotonic() + 0.5

    def check():
        if time.monotonic() > deadline:
            raise Cancelled

    def idle():
        return model_process().cpu_percent(0.3) < 10

    before = model_process().cpu_times().user
    with pytest.raises(Cancelled):
        model.fill("word " * 8000, [Slot("", 1)], check)  # a minute's work
    wait_until(idle)
    assert model_process().cpu_times().user - before < 8


def test_an_idle_process_exits(monkeypatch):
    monkeypatch.setenv("DOCSHIFT_IDLE_SECONDS", "1")
    assert count(small()) == [" five"]
    wait_until(lambda: not process_file("json").exists())


def test_a_process_that_finds_the_lock_taken_does_not_wait_for_it(monkeypatch):
    monkeypatch.setattr(entry, "lower_priority", lambda _: None)
    monkeypatch.setattr(entry.os, "umask", lambda _: None)
    with FileLock(process_file("lock")):
        started = time.monotonic()
        entry.main()
        assert time.monotonic() - started < 0.9
    assert not process_file("json").exists()


def test_a_broken_model_is_one_line_and_the_process_lives_on(tmp_path):
    make_tree(tmp_path, {"model.safetensors": "junk", "config.json": "{"})
    with pytest.raises(ModelError, match=r"\A[^\n]+\Z"):
        count(connect(choose_model(str(tmp_path)), lambda *_: None))
    assert count(small()) == [" five"]


def test_a_long_conversion_is_announced_once_and_only_while_it_is_to_come(tmp_path, own_process):
    (own_process / "converted").unlink()  # so that no shared conversion is evicted
    folder = tiny_models.qwen(tmp_path, width=64)
    with (folder / "unread.safetensors").open("wb") as sparse:
        sparse.truncate(2 * 10**9)

    def notes():
        said = []
        model = connect(choose_model(str(folder)), no_progress, said.append)
        assert count(model) == count(model)
        stop_model_process()
        return said

    connect(choose_model(str(folder)), no_progress).warm_up("one, two,")
    assert usage().read == 0
    (note,) = notes()
    assert note.startswith(f"Converting {folder} to int8")
    assert notes() == []


# Runs in every Python process: logs and refuses any use of the network.
WATCHER = """
import os, sys

def note(text):
    with open(os.environ["WATCH_LOG"], "a") as log:
        print(text, file=log)

def watch(event, arguments):
    if event == "socket.getaddrinfo" or (event == "socket.connect" and type(arguments[1]) is tuple):
        note(event)
        raise OSError("offline")

note("watching")
sys.addaudithook(watch)
"""


def test_once_downloaded_nothing_uses_the_network(tmp_path, monkeypatch):
    root = make_tree(
        tmp_path / "project",
        {"a.py": 'def one():\n    """Give the number one."""\ndef two():\n    return 2\n'},
    )
    small()
    locate(ENCODER, lambda *_: None)
    log = tmp_path / "log"
    make_tree(tmp_path / "site", {"sitecustomize.py": WATCHER})
    monkeypatch.delenv("CI", raising=False)  # ONNX Runtime keeps quiet under CI by itself.
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    monkeypatch.setenv("HF_HUB_CACHE", HF_HUB_CACHE)
    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    monkeypatch.setenv("WATCH_LOG", str(log))
    assert run_docshift("index", root).returncode == 0
    assert run_docshift("write", root, "--model", SMALL_MODEL).returncode == 0
    notes = log.read_text().split()
    assert set(notes) == {"watching"} and len(notes) >= 3  # two commands and the model process
    # ONNX Runtime's telemetry is native code, which shows by the device id that it stores.
    assert not list(home.rglob(".onnxruntime"))
    assert not any("libtorch" in mapped.path for mapped in model_process().memory_maps())
