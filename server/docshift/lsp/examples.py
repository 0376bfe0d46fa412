"""Show the examples that shaped a symbol's doc, and jump to one."""

from typing import Any

from lsprotocol import types

from docshift.errors import DocshiftError
from docshift.lsp.buffers import PositionArgument
from docshift.lsp.job import in_thread
from docshift.lsp.protocol import as_message
from docshift.lsp.session import Session
from docshift.syntax.encoding import disk_path
from docshift.writer.docs.opener import find_opener, typed_mark
from docshift.writer.docs.writer import CANDIDATES

COMMAND = "docshift.showExamples"
TITLE = "Show the examples behind this doc"


async def listed(ls: Session, at: Any) -> list[dict[str, Any]]:
    """Give the examples of the last doc written here, or else those that would be used."""
    if (buffer := ls.buffers.get(at.uri)) is None:
        return []
    cursor, *halves = buffer.around(at.position)
    try:
        mark = typed_mark(halves[0], halves[1], buffer.language)
        opener = await in_thread(lambda: find_opener(buffer.parsed, cursor, mark) if mark else None)
        if (symbol := opener.symbol if opener else buffer.symbol_at(at.position)) is None:
            return []
        examples = ls.shown.get((at.uri, symbol.qualified_name))
        if examples is None:
            document = await ls.document(at.uri, buffer, opener.parsed if opener else None)
            examples = await in_thread(lambda: ls.engine.docs(document).examples(symbol))
    except DocshiftError:
        return []
    return [
        {
            "uri": (example.root / disk_path(example.path)).as_uri(),
            "line": example.line - 1,
            "path": example.path,
            "symbol": example.qualified_name,
            "summary": example.doc.summary,
            "origin": example.origin,
        }
        for example in examples[:CANDIDATES]
    ]


async def choose_and_show(ls: Session, at: PositionArgument) -> None:
    examples = {f"{e['symbol']} ({e['path']}:{e['line'] + 1})": e for e in await listed(ls, at)}
    if not examples:
        ls.tell("no example shaped a doc here.")
        return
    choices = list(map(types.MessageActionItem, examples))
    question = as_message("go to which example?")
    chosen = await ls.window_show_message_request_async(
        types.ShowMessageRequestParams(types.MessageType.Info, question, choices)
    )
    if chosen:
        example = examples[chosen.title]
        line = types.Position(example["line"], 0)
        target = types.ShowDocumentParams(example["uri"], False, True, types.Range(line, line))
        await ls.window_show_document_async(target)
