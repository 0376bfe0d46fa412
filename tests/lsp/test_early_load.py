"""The model loads without waiting for the index, which wrong settings keep from opening here."""

import asyncio

import pytest

from docshift.writer.docs.prompt import primer
from scripted_process import scripted_process
from shift_harness.bench.editor import running_editor
from support import make_tree

TRIPLE = "def triple(n):\n    return n * 3\n"


@pytest.mark.parametrize("prepare", ["on", "off"])
async def test_the_primer_is_read_on_opening_or_else_on_asking(
    tmp_path, own_cache, monkeypatch, prepare
):
    monkeypatch.setenv("DOCSHIFT_PREPARE", prepare)
    root = make_tree(tmp_path, {"docshift.toml": "width = 'wide'"})
    with scripted_process(own_cache, monkeypatch) as model:
        async with running_editor() as editor:
            uri = editor.open((root / "new.py").as_uri(), TRIPLE)
            if prepare == "off":
                await editor.actions(uri, 0)
                await asyncio.sleep(0.3)
                assert model.fills.empty()
                await editor.write_doc(uri, 0)
            request = (await model.next()).request
    assert (request["prefix"], request["background"]) == (primer(), True)
