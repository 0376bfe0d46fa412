"""Watch memory while someone types: python benchmarks/typing_hour.py CHECKOUT FILE [MINUTES]

New Python functions are typed at the end of the file, five keys a second, in the editor's buffer
alone. Each gets ghost text or a doc by command, and every tenth is followed by a save.
The figures are the resident memory of the server and of the model process.
"""

import asyncio
import sys
import time
from itertools import count
from pathlib import Path

from lsprotocol import types

from shift_harness.bench.editor import Editor, running_editor
from shift_harness.bench.product import model_process

KEY_SECONDS = 0.2


class Typist:
    def __init__(self, editor: Editor, path: Path) -> None:
        self.editor, self.text = editor, path.read_text("utf-8")
        self.uri, self.versions = editor.open(path.as_uri(), self.text), count(2)
        self.document = types.TextDocumentIdentifier(self.uri)

    @property
    def end(self) -> types.Position:
        return types.Position(self.text.count("\n"), len(self.text.rpartition("\n")[2]))

    def replace(self, start: types.Position, text: str) -> None:
        change = types.TextDocumentContentChangePartial(types.Range(start, self.end), text)
        version = types.VersionedTextDocumentIdentifier(next(self.versions), self.uri)
        self.editor.text_document_did_change(types.DidChangeTextDocumentParams(version, [change]))

    async def type(self, keys: str) -> int:
        """Count the suggestions that come."""
        context, shown = (
            types.InlineCompletionContext(types.InlineCompletionTriggerKind.Automatic),
            0,
        )
        for key in keys:
            self.replace(self.end, key)
            self.text += key
            asked = types.InlineCompletionParams(context, self.document, self.end)
            shown += bool(await self.editor.text_document_inline_completion_async(asked))
            await self.editor.actions(self.uri, self.end.line)
            await asyncio.sleep(KEY_SECONDS)
        return shown


async def main() -> None:
    root, minutes = Path(sys.argv[1]).resolve(), float(sys.argv[3]) if sys.argv[3:] else 60
    async with running_editor() as editor:
        typist, started, docs = Typist(editor, root / sys.argv[2]), time.monotonic(), 0
        start, original = typist.end, typist.text
        for number in count(1):
            await typist.type(f"\n\ndef scale_{number}(value, factor):\n    ")
            docs += await typist.type('"""Scale."""\n    ' * (number % 2) + "return value * factor")
            if number % 2 == 0:
                await editor.write_doc(typist.uri, typist.end.line)
                docs += bool(editor.edits.pop())
            if number % 10 == 0:
                typist.replace(start, "")
                typist.text = original
                editor.text_document_did_save(types.DidSaveTextDocumentParams(typist.document))
                sizes = [each.memory_info().rss / 1e6 for each in (editor.process, model_process())]
                spent = (time.monotonic() - started) / 60
                print(f"{spent:.0f} min, {docs} docs: {sizes[0]:.1f} and {sizes[1]:.0f} MB")
                if spent >= minutes:
                    return


if __name__ == "__main__":
    asyncio.run(main())
