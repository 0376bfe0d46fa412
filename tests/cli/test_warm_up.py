import json
import os

import pytest

from docshift.engine import Engine
from docshift.models.choice import ModelChoice, choose_model
from docshift.workspace.document import Document
from docshift.writer.docs.prompt import primer
from in_process import run
from scripted_process import scripted_process
from support import make_repo, open_workspace, parse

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


async def test_the_primer_gives_way_to_the_first_doc(tmp_path, own_cache, monkeypatch):
    root = make_repo(tmp_path, FILES)
    with scripted_process(own_cache, monkeypatch) as process:
        engine = Engine(choose_model())
        engine.warm_up(root, root / "todo/b.py")
        fill = await process.next()
        assert fill.request["prefix"] == primer()
        engine._model_for(Document(open_workspace(root), root / "todo/b.py", parse(BARE)), print)
        assert await fill.is_cancelled()


@pytest.mark.parametrize("obstacle", ["endpoint", "running", "unconverted"])
def test_nothing_is_sent_where_it_would_cost_or_gain_nothing(
    tmp_path, own_cache, monkeypatch, obstacle
):
    monkeypatch.setattr("docshift.engine.in_daemon", lambda work: work())
    monkeypatch.setattr("docshift.engine.LocalModel.fill", lambda *_: pytest.fail("it was sent"))
    address = {"pid": os.getpid()} if obstacle == "running" else {}
    with scripted_process(own_cache, monkeypatch, **address):
        choice = choose_model()
        if obstacle == "endpoint":
            monkeypatch.setattr("docshift.engine.connect", lambda *_: pytest.fail("it connected"))
            choice = ModelChoice("m", "endpoint", endpoint="unused")
        elif obstacle == "unconverted":
            monkeypatch.setattr("docshift.engine._LARGE_WEIGHTS", -1)
            sizes = ("num_hidden_layers", "hidden_size", "intermediate_size", "vocab_size")
            config = dict.fromkeys((*sizes, "max_position_embeddings", "rms_norm_eps"), 16)
            config |= {"model_type": "llama", "hidden_act": "silu", "num_attention_heads": 1}
            (own_cache / "model/config.json").write_text(json.dumps(config))
            (own_cache / "model/tokenizer.json").touch()
        Engine(choice).warm_up(tmp_path, tmp_path / "a.py")
