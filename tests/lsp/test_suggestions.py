"""A completion item would take the user's Enter, so there is one only in a list they asked for."""

import pytest
from lsprotocol import types

from shift_harness.bench.editor import Editor
from support import DOCSHIFT

Kind = types.CompletionTriggerKind
# A language's id, a file with a doc's opening mark, and the line that the mark ends.
BEGUN = [
    ("javascript", "/**\nfunction f(a) {}\n", 0),
    ("typescript", "/**\nfunction f(a: 1) {}\n", 0),
    ("python", 'def f(a):\n    """\n    return a\n', 1),
    ("java", "class K {\n/**\nvoid f() {}\n}\n", 1),
    ("csharp", "class K {\n///\nvoid F() {}\n}\n", 1),
    ("php", "<?php\n/**\nfunction f() {}\n", 1),
    ("go", "package p\n//\nfunc F() {}\n", 1),
    ("ruby", "#\ndef f\nend\n", 0),
]


@pytest.mark.parametrize("ghost_text", [True, False])
async def test_typing_a_mark_brings_no_item(ghost_text):
    inline = types.InlineCompletionClientCapabilities() if ghost_text else None
    abilities = types.TextDocumentClientCapabilities(inline_completion=inline)
    editor = Editor()
    await editor.start_io(DOCSHIFT, "serve")
    started = await editor.initialize_async(
        types.InitializeParams(types.ClientCapabilities(text_document=abilities))
    )
    editor.initialized(types.InitializedParams())

    async def items(uri, position, *context):
        document = types.TextDocumentIdentifier(uri)
        params = types.CompletionParams(document, position, types.CompletionContext(*context))
        return list(await editor.text_document_completion_async(params))

    try:
        assert not started.capabilities.completion_provider.trigger_characters
        for language, source, line in BEGUN:
            uri, typed = editor.open(f"untitled:{language}", source, language), source.split("\n")
            place = uri, types.Position(line, len(typed[line]))
            assert await items(*place, Kind.TriggerCharacter, typed[line][-1]) == []
            assert await items(*place, Kind.Invoked, typed[line][-1]) == []
            assert await items(*place, Kind.TriggerForIncompleteCompletions) == []
            if ghost_text:
                (item,) = await items(*place, Kind.Invoked)
                assert (item.command.command, item.preselect) == ("docshift.writeDoc", None)
    finally:
        await editor.leave()
