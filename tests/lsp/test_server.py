"""A real server process and a real model, driven as an editor would."""

import asyncio
import re

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from shift_harness.bench.editor import Editor as PlainEditor
from shift_harness.bench.editor import running_editor
from support import DOCSHIFT, SMALL_MODEL, make_repo, model_process, stop_model_process

PEERS = "".join(
    f'def {n}_side(s):\n    """Give the {n} side."""; s.go()\n' for n in ("a", "b", "c", "d")
)
TRIPLE = "def triple(n):\n    return n * 3\n"


class Editor(PlainEditor):
    def __init__(self):
        super().__init__()
        self.progress = asyncio.Queue()
        self.feature(types.PROGRESS)(lambda params: self.progress.put_nowait(params.token))
        self.feature(types.WINDOW_WORK_DONE_PROGRESS_CREATE)(lambda params: None)

    def type(self, uri, version, line, column, text):
        change = types.TextDocumentContentChangePartial(at(line, column), text)
        document = types.VersionedTextDocumentIdentifier(version, uri)
        self.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def ask(self, uri, line, column=0, title="Write doc comment"):
        """Choose the code action, and give the running command."""
        [action] = await self.actions(uri, line, column)
        assert (action.title, action.edit) == (title, None)
        params = types.ExecuteCommandParams(action.command.command, action.command.arguments)
        return self.protocol.send_request_async(types.WORKSPACE_EXECUTE_COMMAND, params, "write")


def at(line, column):
    return types.Range(types.Position(line, column), types.Position(line, column))


@pytest.fixture
def roots(tmp_path):
    remotes = {name: f"git@example.com:{name}/{name}-lib.git" for name in ("one", "two")}
    return [make_repo(tmp_path / name, {"peers.py": PEERS}, url) for name, url in remotes.items()]


@pytest.fixture
async def editor(roots, monkeypatch):
    monkeypatch.setenv("DOCSHIFT_MODEL", SMALL_MODEL)
    client = Editor()
    await client.start_io(DOCSHIFT, "serve")
    window = types.WindowClientCapabilities(work_done_progress=True)
    folders = [types.WorkspaceFolder(root.as_uri(), root.name) for root in roots]
    await client.initialize_async(
        types.InitializeParams(types.ClientCapabilities(window=window), workspace_folders=folders)
    )
    client.initialized(types.InitializedParams())
    yield client
    if not client.stopped:
        await client.leave()


@pytest.fixture
def uri(roots):
    return (roots[0] / "new.py").as_uri()


async def test_the_action_is_offered_only_inside_a_symbol_without_a_doc(editor, uri):
    editor.open(uri, f"x = 1\n{TRIPLE}{PEERS}")
    assert [len(await editor.actions(uri, line)) for line in range(5)] == [0, 1, 1, 0, 0]


async def test_an_unsaved_change_below_a_form_feed_lands_on_its_line(editor, uri):
    editor.open(uri, f'A = "😀\u2028"\n\f\n{TRIPLE}'.replace("\n", "\r\n"))
    editor.type(uri, 2, 2, 0, "B = 2\r\n")
    await (await editor.ask(uri, 4))
    [change] = editor.edits
    assert (change.text_document.version, change.edits[0].range) == (2, at(4, 0))
    assert re.fullmatch(r'(?s)    """.+"""\r\n', change.edits[0].new_text)


async def test_columns_count_utf16_units(editor):
    source = 'const o = { a: "😀😀",getSize() { return this.size; } };\n'
    uri = editor.open("untitled:Untitled-1", source, "javascript")
    await (await editor.ask(uri, 0, 23))
    assert editor.edits[0].edits[0].range == at(0, 22)


async def test_typing_elsewhere_moves_the_doc_and_the_server_answers_meanwhile(editor, uri):
    command = await editor.ask(editor.open(uri, TRIPLE), 0)
    await editor.progress.get()
    editor.type(uri, 2, 0, 0, "import os\n\n")
    assert len(await editor.actions(uri, 2)) == 1
    assert not command.done()
    await command
    [change] = editor.edits
    assert (change.text_document.version, change.edits[0].range) == (2, at(3, 0))


async def test_no_edit_is_made_to_a_symbol_that_changed(editor, uri):
    command = await editor.ask(editor.open(uri, TRIPLE), 0)
    await editor.progress.get()
    editor.type(uri, 2, 0, 12, ", extra")
    await command
    assert editor.edits == []
    assert "changed while" in editor.messages[0]


@pytest.mark.parametrize("by", ["progress", "request"])
async def test_cancelling_makes_no_edit(editor, uri, by):
    command = await editor.ask(editor.open(uri, TRIPLE), 0)
    token = await editor.progress.get()
    if by == "progress":
        editor.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
        await command
    else:
        editor.protocol.notify(types.CANCEL_REQUEST, types.CancelParams("write"))
        with pytest.raises(JsonRpcException):
            await command
    await editor.progress.get()  # its end
    await editor.actions(uri, 0)
    await asyncio.sleep(0.5)
    assert editor.edits == []


async def test_the_model_process_dying_in_mid_request_is_survived(editor, uri):
    stop_model_process()
    command = await editor.ask(editor.open(uri, TRIPLE), 0)
    while not (process := model_process()) or len(process.net_connections("unix")) < 2:
        await asyncio.sleep(0.01)
    await asyncio.sleep(0.1)  # for the handshake
    assert not command.done()
    process.kill()
    await command
    assert (len(editor.edits), editor.messages) == (1, [])


async def test_the_server_exits_while_it_is_embedding(editor, uri):
    stop_model_process()  # so that the encoder has yet to load
    await (await editor.ask(editor.open(uri, TRIPLE), 0))
    doc_job = await editor.progress.get()
    while await editor.progress.get() == doc_job:
        pass
    await editor.leave()
    assert editor._server.returncode == 0


async def test_each_root_has_its_own_domain(editor, roots):
    for root in roots:
        uri = editor.open((root / "new.py").as_uri(), TRIPLE)
        status = await editor.protocol.send_request_async("docshift/status", {"uri": uri})
        assert (status.org, status.repo, status.examples) == (root.name, f"{root.name}-lib", 4)


async def test_wrong_settings_are_reported_and_can_be_mended(editor, uri, roots):
    (roots[0] / "docshift.toml").write_text("width = 'wide'")
    await (await editor.ask(editor.open(uri, TRIPLE), 0))
    assert "`width` must be" in editor.messages[0]
    (roots[0] / "docshift.toml").write_text("width = 80")
    await (await editor.ask(uri, 0))
    assert len(editor.edits) == 1


STUB = 'def triple(n):\n    """Return n multiplied by 3."""\n    pass\n'


@pytest.mark.parametrize(("answer", "edits"), [("Apply", 1), ("Discard", 0)])
async def test_an_editor_without_previews_is_asked_about_a_body(editor, uri, answer, edits):
    questions = []

    @editor.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)
    def question(params):
        questions.append(params.message)
        return types.MessageActionItem(answer)

    await (await editor.ask(editor.open(uri, STUB), 2, title="Implement from doc comment"))
    assert "return" in questions[0]
    assert [change.edits[0].new_text in questions[0] for change in editor.edits] == [True] * edits


async def quiet():
    await asyncio.sleep(1)
    while not model_process() or await asyncio.to_thread(model_process().cpu_percent, 1) > 2:
        await asyncio.sleep(0.1)


async def test_a_doc_is_ready_after_the_cursor_rests_and_the_model_then_sleeps(editor, uri):
    editor.open(uri, TRIPLE)
    await editor.actions(uri, 1)
    await asyncio.wait_for(quiet(), 120)
    assert not editor.edits
    model_process().suspend()  # So the doc can come only from what was prepared.
    try:
        await asyncio.wait_for(await editor.ask(uri, 1), 30)
    finally:
        model_process().resume()
    assert len(editor.edits) == 1


@pytest.mark.parametrize(
    ("variable", "value", "source"),
    [
        ("DOCSHIFT_PREPARE", "Off", TRIPLE),
        ("DOCSHIFT_PREPARE", "", f"def _hidden(n):\n    return n\n{PEERS}"),
        ("HF_HUB_CACHE", "empty", TRIPLE),
    ],
)
async def test_nothing_is_prepared_unasked_if_off_or_unusual_or_not_downloaded(
    roots, own_cache, monkeypatch, variable, value, source
):
    monkeypatch.chdir(own_cache)
    monkeypatch.setenv(variable, value)
    monkeypatch.setenv("DOCSHIFT_MODEL", SMALL_MODEL)
    (roots[0] / "new.py").write_text(source)
    async with running_editor() as editor:
        assert await editor.actions(await editor.show(roots[0] / "new.py"), 1)
        await asyncio.sleep(2)
    assert not list(own_cache.glob("process/*")) + list(own_cache.glob("empty/models*"))


STALE = 'def grow(size):\n    """Grow it.\n\n    Args:\n        n: How much.\n    """\n    go()\n'


async def until(condition):
    while not (result := condition()):
        await asyncio.sleep(0.05)
    return result


async def choose(editor, uri, title):
    (command,) = (each.command for each in await editor.actions(uri, 0) if each.title == title)
    request = types.ExecuteCommandParams(command.command, command.arguments)
    await editor.workspace_execute_command_async(request)
    return editor.edits[-1].edits[0].new_text


async def test_each_reading_of_a_stale_doc_is_a_choice_that_needs_no_model(editor, uri):
    stop_model_process()
    editor.open(uri, STALE)
    (mark,) = await asyncio.wait_for(until(lambda: editor.diagnostics.get(uri)), 30)
    assert (mark.code, mark.range.start) == ("param-renamed", types.Position(0, 9))
    rename, remove = "Rename `n` to `size` in the doc", "Remove the entry for `n`"
    offered = [(each.title, each.is_preferred) for each in await editor.actions(uri, 0)]
    assert offered == [(rename, None), (remove, None), ("Add an entry for `size`", None)]
    place = {"uri": uri, "position": types.Position(0, 0)}
    await editor.workspace_execute_command_async(
        types.ExecuteCommandParams("docshift.mendDoc", [place])
    )
    assert (editor.edits, "no fix is certain" in editor.messages[0]) == ([], True)
    assert "size: How much." in await choose(editor, uri, rename)
    assert "How much" not in await choose(editor, uri, remove)
    editor.type(uri, 2, 4, 8, "size: Now.\n        ")
    await asyncio.wait_for(until(lambda: editor.diagnostics[uri][0].code == "param-extra"), 30)
    assert model_process() is None


async def test_a_rename_in_an_unsaved_buffer_is_a_safe_fix(editor, uri):
    editor.open(uri, STALE.replace("(size)", "(n)").replace("go()", "go(n)"))
    editor.type(uri, 2, 0, 10, "umber")
    editor.type(uri, 3, 6, 8, "umber")
    await asyncio.wait_for(until(lambda: editor.diagnostics.get(uri)), 30)
    assert [each.is_preferred for each in await editor.actions(uri, 0)] == [True]
    assert "number: How much." in await choose(editor, uri, "Update doc comment")


async def ghosts(editor, uri, line, column, kind=types.InlineCompletionTriggerKind.Automatic):
    place = types.TextDocumentIdentifier(uri), types.Position(line, column)
    params = types.InlineCompletionParams(types.InlineCompletionContext(kind), *place)
    return await editor.text_document_inline_completion_async(params)


async def test_ghost_text_replaces_the_typed_quotes_and_has_other_wordings_and_examples(
    editor, uri
):
    editor.open(uri, TRIPLE.replace("\n", "\n    ''''''\n", 1))
    assert not await ghosts(editor, uri, 2, 4)
    (first,) = await ghosts(editor, uri, 1, 7)
    assert re.fullmatch(r"(?s)'''\w.+'''", first.insert_text)
    assert (first.range.start.character, first.range.end.character) == (4, 10)
    more = await ghosts(editor, uri, 1, 7, types.InlineCompletionTriggerKind.Invoked)
    assert more[0] == first and len({each.insert_text for each in more}) == len(more) > 1
    place = {"uri": uri, "position": {"line": 1, "character": 7}}
    examples = await editor.protocol.send_request_async("docshift/examples", place)
    assert examples and all(each["uri"].endswith("/one/peers.py") for each in examples)


async def test_a_client_without_ghost_text_gets_a_completion_item(editor, uri):
    document = types.TextDocumentIdentifier(
        editor.open(uri, TRIPLE.replace("\n", '\n    """\n', 1))
    )
    params = types.CompletionParams(document, types.Position(1, 7))
    (item,) = await editor.text_document_completion_async(params)
    assert re.fullmatch(r'(?s)"""\w.+"""', item.text_edit.new_text)


async def test_docshifts_own_doc_is_worded_anew_and_leads_to_its_examples(editor, uri):
    shown = []
    editor.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(lambda params: params.actions[0])
    editor.feature(types.WINDOW_SHOW_DOCUMENT)(
        lambda params: shown.append(params.uri) or types.ShowDocumentResult(True)
    )
    await (await editor.ask(editor.open(uri, TRIPLE), 0))
    editor.type(uri, 2, 1, 0, first := editor.edits[0].edits[0].new_text)
    again, examples = await editor.actions(uri, 1, 8)
    assert again.title == "Try another wording"
    for command in (again.command, examples.command):
        params = types.ExecuteCommandParams(command.command, command.arguments)
        await editor.workspace_execute_command_async(params)
    assert editor.edits[1].edits[0].new_text not in first
    assert shown[0].endswith("/one/peers.py")


async def test_a_whole_file_is_shown_before_it_is_documented(editor, uri):
    questions = []
    editor.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(
        lambda params: questions.append(params.message) or params.actions[0]
    )
    editor.open(uri, f"{TRIPLE}{PEERS}{TRIPLE.replace('triple', 'treble')}")
    params = types.ExecuteCommandParams("docshift.writeFile", [{"uri": uri}])
    await editor.workspace_execute_command_async(params)
    assert [edit.new_text.strip() in questions[0] for edit in editor.edits[0].edits] == [True] * 2
