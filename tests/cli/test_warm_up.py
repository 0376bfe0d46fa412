import pytest

from docshift.engine import Engine
from docshift.models.choice import ModelChoice, choose_model
from docshift.writer.docs.prompt import primer
from in_process import run
from scripted_process import scripted_process
from support import make_repo

BARE = "def triple(n):\n    return n * 3\n"
FILES = {
    "done/a.py": 'def f():\n    """Go."""\n\n\ndef _hidden():\n    pass\n',
    "done/test_a.py": BARE,
    "todo/b.py": BARE,
}


@pytest.mark.parametrize(
    ("arguments", "warms"),
    [
        (["."], True),
        (["todo/b.py:2"], True),
        (["done"], False),
        (["missing.py"], False),
        (["README"], False),
        ([".", "--changed", "HEAD"], False),
    ],
)
def test_write_warms_up_only_if_a_doc_seems_to_be_missing(tmp_path, monkeypatch, arguments, warms):
    root, calls = make_repo(tmp_path, FILES), []
    monkeypatch.chdir(root)
    monkeypatch.setattr(Engine, "warm_up", lambda _, *place: calls.append(place))
    monkeypatch.setattr("docshift.cli.write.WriteCommand.run", lambda *_: None)
    run("write", "--json", *arguments)
    assert calls == [(root, root / "todo/b.py")] * warms


async def test_the_primer_is_read_in_the_background(tmp_path, own_cache, monkeypatch):
    with scripted_process(own_cache, monkeypatch) as process:
        Engine(choose_model()).warm_up(tmp_path, tmp_path / "b.py")
        call = await process.next()
        assert call.request["prefix"] == primer() and call.request["background"]
        call.answer()


def test_an_endpoint_is_sent_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("docshift.engine.in_daemon", lambda work: work())
    monkeypatch.setattr("docshift.engine.connect", lambda *_: pytest.fail("it connected"))
    Engine(ModelChoice("m", "endpoint", endpoint="unused")).warm_up(tmp_path, tmp_path / "a.py")
