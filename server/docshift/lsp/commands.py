"""Offer the actions at a position, and carry one out."""

import asyncio
import codecs
import sqlite3
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from lsprotocol import types

from docshift.errors import Cancelled, DocshiftError, SourceError, describe
from docshift.lsp.actions import ACTIONS, WRITE_DOC, Action
from docshift.lsp.buffers import Buffer
from docshift.lsp.delivery import deliver
from docshift.lsp.job import Job, in_thread
from docshift.lsp.session import Session
from docshift.models.interface import Check
from docshift.syntax.symbols import Symbol
from docshift.writer.document import Document

KIND = types.CodeActionKind.RefactorRewrite


@dataclass
class Place:
    uri: str
    position: types.Position


async def offer(ls: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, position, only = params.text_document.uri, params.range.start, params.context.only
    buffer = ls.buffers.get(uri)
    if buffer is None or (only and types.CodeActionKind.Refactor not in only and KIND not in only):
        return []
    subjects = await in_thread(lambda: {a: _subject(a, buffer, position) for a in ACTIONS})
    fitting = [action for action in ACTIONS if subjects[action]]
    # Editors ask for actions wherever the cursor stops, which is all that a server sees of it.
    if (symbol := subjects[WRITE_DOC]) and ls.buffers.get(uri) is buffer and not ls.writing:
        work = partial(_rehearse, ls, uri, buffer, symbol)
        ls.rehearsal.start((uri, buffer.version, symbol.start), work)
    else:
        ls.rehearsal.stop()
    # Clients check a document's version in `applyEdit` alone, so an action carries no edit.
    arguments = [{"uri": uri, "position": position}]
    commands = (types.Command(a.title, a.command, arguments=arguments) for a in fitting)
    return [types.CodeAction(title=each.title, kind=KIND, command=each) for each in commands]


async def _rehearse(ls: Session, uri: str, buffer: Buffer, symbol: Symbol, check: Check) -> None:
    path, root = ls.locate(uri)
    workspace = await asyncio.shield(ls.workspaces.get(root))
    document = Document(workspace, path, buffer.parsed, _declared_encoding(buffer))
    await in_thread(lambda: ls.writer.rehearse(document, symbol, check))


def _subject(action: Action, buffer: Buffer, position: types.Position) -> Symbol | None:
    try:
        symbol = buffer.symbol_at(position)
    except SourceError:
        return None
    return action.choose(buffer.parsed, symbol) if symbol else None


def command_for(action: Action) -> Callable[[Session, Place], Awaitable[None]]:
    async def command(ls: Session, at: Place) -> None:
        buffer = ls.buffers.get(at.uri)
        symbol = await in_thread(lambda: _subject(action, buffer, at.position)) if buffer else None
        if buffer is None or symbol is None:
            ls.tell(action.absent)
            return
        if (claim := (at.uri, symbol.qualified_name, symbol.line)) in ls.writing:
            return
        ls.writing.add(claim)
        ls.rehearsal.stop()
        try:
            await _carry_out(ls, at.uri, action, buffer, symbol)
        except Cancelled:
            pass
        except (DocshiftError, OSError, sqlite3.Error) as error:
            message = f"no {action.product} for {symbol.name}: {describe(error)}"
            ls.tell(message, types.MessageType.Warning)
        finally:
            ls.writing.discard(claim)

    return command


async def _carry_out(ls: Session, uri: str, action: Action, buffer: Buffer, symbol: Symbol) -> None:
    async with Job(ls, f"Writing the {action.product} of {symbol.name}") as job:
        path, root = ls.locate(uri)
        workspace = await job.wait(ls.workspaces.get(root))
        await in_thread(lambda: ls.writer.prepare(job.downloading))
        document = Document(workspace, path, buffer.parsed, _declared_encoding(buffer))
        draft = await in_thread(lambda: action.draft(ls.writer, document, symbol, job.check))
        job.check()
    if draft.doc:
        await in_thread(lambda: workspace.ledger.record([(symbol.qualified_name, draft.text)]))
    await deliver(ls, uri, action, draft, buffer)
    ls.build_vectors(workspace)


def _declared_encoding(buffer: Buffer) -> str:
    try:
        return codecs.lookup(buffer.language.encoding(buffer.parsed.data)).name
    except (SyntaxError, LookupError) as error:
        raise SourceError(describe(error)) from error
