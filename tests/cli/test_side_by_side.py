"""`write` gives the model several docs at once."""

import threading

import pytest

from docshift.engine import Engine
from docshift.errors import Cancelled, ModelError
from docshift.threads import Workers
from in_process import run
from support import SMALL_MODEL, FakeModel, make_repo, records, run_docshift, wait_until

FILES = {f"{name}.py": f"def {name}(n):\n    return n * 3\n" for name in ("halve", "mix", "triple")}


@pytest.fixture
def two_lanes(tmp_path, monkeypatch, model):
    monkeypatch.chdir(make_repo(tmp_path, FILES))
    monkeypatch.setattr(Engine, "workers", lambda *_, **__: Workers(2))


def test_docs_of_different_files_overlap_and_arrive_in_order(two_lanes, model, monkeypatch):
    last_asked = threading.Event()

    def fill(prefix, slots, check):
        if "`triple`" in slots[0].cue:
            last_asked.set()
        assert "`halve`" not in slots[0].cue or last_asked.wait(30)
        return FakeModel().fill(prefix, slots, check)

    monkeypatch.setattr(model, "fill", fill)
    assert [each["path"] for each in records(run("write", "--json", ".").stdout)] == list(FILES)


def test_a_lost_model_stops_the_docs_under_way(two_lanes, model, monkeypatch):
    begun, stopped = threading.Event(), threading.Event()

    def fill(prefix, slots, check):
        if "`halve`" in slots[0].cue and begun.wait(30):
            raise ModelError("it is gone")
        begun.set()
        with pytest.raises(Cancelled):
            wait_until(check)
        stopped.set()
        raise Cancelled

    monkeypatch.setattr(model, "fill", fill)
    assert run("write", ".").stderr.splitlines()[-1] == "error: it is gone"
    assert stopped.wait(30)


def test_a_real_model_writes_the_same_doc_alone_and_beside_others(tmp_path):
    def docs(target):
        done = run_docshift("write", target, "--json", "--model", SMALL_MODEL)
        return [each["doc"] for each in records(done.stdout)]

    together = docs(make_repo(tmp_path, FILES))
    assert len(together) == 3 and together[1:2] == docs(tmp_path / "mix.py")
