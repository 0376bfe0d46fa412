"""Which docs a real server prefetches. Each function here takes one request of the model."""

import asyncio

import pytest
from lsprotocol import types

from scripted_process import scripted_process
from shift_harness.bench.editor import running_editor
from support import documented_module, make_repo


def functions(*names):
    """Give functions of four lines each, with the blank ones that follow."""
    return "".join(f"def {name}():\n    wheel.turn\n\n\n" for name in names)


@pytest.fixture
def model(own_cache, monkeypatch):
    with scripted_process(own_cache, monkeypatch, loaded=True) as process:
        yield process


@pytest.fixture
async def editor(model):
    async with running_editor() as editor:
        yield editor


@pytest.fixture
def show(editor, tmp_path):
    async def show(text):
        make_repo(tmp_path, {"peers.py": documented_module("lamp", 10), "new.py": text})
        return await editor.show(tmp_path / "new.py")

    return show


def scroll(editor, uri, first, last):
    editor.protocol.notify("docshift/visibleLines", {"uri": uri, "first": first, "last": last})


def insert(editor, uri, version, line, text):
    at = types.Position(line, 0)
    change = types.TextDocumentContentChangePartial(types.Range(at, at), text)
    document = types.VersionedTextDocumentIdentifier(version, uri)
    editor.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))


async def test_the_nearest_few_are_prefetched_and_an_edit_elsewhere_repeats_none(
    editor, model, show
):
    uri = await show(functions("one", "two", "three", "_private", "four", "five", "six", "seven"))
    await editor.actions(uri, 8)
    assert await model.answer(4) == ["three", "four", "two", "one"]
    await editor.write_doc(uri, 8)  # It asks nothing of the model.
    assert len(editor.edits) == 1
    insert(editor, uri, 2, 0, "import os\n")
    scroll(editor, uri, 5, 9)
    await editor.actions(uri, 5)
    await asyncio.sleep(0.6)  # Anything that is asked for again would now come first.
    scroll(editor, uri, 28, 40)
    assert await model.answer(1) == ["seven"]


async def test_a_doc_under_way_gives_way_only_to_the_cursors_symbol_or_to_typing(
    editor, model, show
):
    uri = await show(functions("one", "two", "three"))
    await editor.actions(uri, 3)
    fill = await model.next()
    assert fill.symbol == "two"
    await editor.actions(uri, 7)
    assert not await fill.is_cancelled(0.7)
    await editor.actions(uri, 0)
    assert await fill.is_cancelled()
    fill = await model.next()
    assert fill.symbol == "one"
    insert(editor, uri, 2, 12, "x = 1\n")
    assert await fill.is_cancelled()


async def test_the_next_function_down_follows_a_written_doc(editor, model, show):
    uri = await show(functions("one", "two") + "\n" * 40 + functions("three"))

    def apply_edit(params):
        (edit,) = params.edit.document_changes[0].edits
        insert(editor, uri, 2, edit.range.start.line, edit.new_text)
        return types.ApplyWorkspaceEditResult(applied=True)

    editor.protocol.fm.features[types.WORKSPACE_APPLY_EDIT] = apply_edit
    writing = asyncio.create_task(editor.write_doc(uri, 4))
    fill = await model.next()
    assert (fill.symbol, fill.request["background"]) == ("two", False)
    fill.answer()
    await writing
    fill = await model.next()
    assert (fill.symbol, fill.request["background"]) == ("three", True)
