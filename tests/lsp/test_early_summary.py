"""A doc's summary is shown as progress while its entries are still being written."""

import asyncio
import threading

import pytest
from lsprotocol import types

from docshift.lsp.protocol import as_plain_text
from mock_endpoint import chunk, endpoint
from shift_harness.bench.editor import Editor
from support import DOCSHIFT, make_repo

SETTINGS = 'convention = ["google"]\n'
PEERS = "".join(f'def {n}_side(s):\n    """Gives the {n} side"""\n    s.go()\n' for n in "abcdef")
SCALE = "def scale(wheel, gear):\n    wheel.turn(gear)\n"


async def test_the_summary_is_shown_before_the_entries_exist_and_one_edit_follows(
    tmp_path, monkeypatch
):
    root = make_repo(tmp_path, {"docshift.toml": SETTINGS, "peers.py": PEERS, "new.py": SCALE})
    editor, reports, seen = Editor(), asyncio.Queue(), threading.Event()

    def answer(prompt):
        if not prompt.rstrip().endswith("does:"):
            seen.wait(60)
        return [chunk(" Turn the wheel.\n"), "data: [DONE]\n\n"]

    @editor.feature(types.PROGRESS)
    def progress(params):
        if params.value["kind"] == "report":
            reports.put_nowait(params.value["message"])

    editor.feature(types.WINDOW_WORK_DONE_PROGRESS_CREATE)(lambda params: None)
    with endpoint(answer) as (options, _):
        monkeypatch.setenv("DOCSHIFT_ENDPOINT", options[1])
        await editor.start_io(DOCSHIFT, "serve")
        try:
            window = types.WindowClientCapabilities(work_done_progress=True)
            abilities = types.ClientCapabilities(window=window)
            await editor.initialize_async(types.InitializeParams(abilities))
            writing = asyncio.create_task(editor.write_doc(await editor.show(root / "new.py"), 0))
            assert await asyncio.wait_for(reports.get(), 50) == "Turns the wheel"
            assert not writing.done()
            seen.set()
            await writing
        finally:
            seen.set()
            await editor.leave()
    ((edit,),) = (change.edits for change in editor.edits)
    assert edit.new_text.startswith('    """Turns the wheel\n\n    Args:')


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Open [it](command:quit).", "Open [it] (command:quit)."),
        ("Wrap `$(alert)`.", "Wrap `$ (alert)`."),
        ("One\nline\x1b[0m", "One line [0m"),
    ],
)
def test_a_models_text_is_shown_as_plain_text(text, shown):
    assert as_plain_text(text) == shown
