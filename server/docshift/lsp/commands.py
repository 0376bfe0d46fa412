"""Carry out an action: at a symbol, or on a whole file."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

from lsprotocol import types

from docshift.errors import EXPECTED, Cancelled, SourceError, describe
from docshift.lint.fixes.apply import FixedDoc
from docshift.lsp import anticipation
from docshift.lsp.actions import FIX, REWRITE, WRITE_DOC, WRITE_FILE, Action, fixing, symbol_for
from docshift.lsp.buffers import FileArgument, PositionArgument
from docshift.lsp.delivery import deliver
from docshift.lsp.job import Job, in_thread
from docshift.lsp.session import Session
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document
from docshift.writer.drafts import DocDraft, Draft

_WARNING = types.MessageType.Warning


@dataclass
class FixRequest(PositionArgument):
    fix: str = ""  # the title of the one fix to make, in place of all the safe ones


def command_for(action: Action) -> Callable[[Session, PositionArgument], Awaitable[None]]:
    async def command(ls: Session, at: PositionArgument) -> None:
        buffer = ls.buffers.get(at.uri)
        symbol = (
            await in_thread(lambda: symbol_for(action, buffer, at.position)) if buffer else None
        )
        if buffer is None or symbol is None:
            ls.tell(action.absent)
        elif (claim := (at.uri, symbol.qualified_name, symbol.line)) not in ls.writing:
            with _exclusive(ls, claim, f"no {action.product} for {symbol.name}"):
                if action in (WRITE_DOC, REWRITE):
                    anticipation.asked(ls, at.uri)
                if action is WRITE_DOC:  # The docs around it are prefetched once it is written.
                    anticipation.cursor_moved(ls, at.uri, at.position)
                async with Job(ls, f"Writing the {action.product} of {symbol.name}") as job:
                    document = await job.wait(asyncio.ensure_future(ls.document(at.uri, buffer)))
                    draft = await in_thread(lambda: action.draft(ls.engine, document, symbol, job))
                    job.check()
                    await _recorded(ls, at.uri, document, draft)
                await deliver(ls, at.uri, action, [draft], buffer)
                refused = draft.refused.values() if isinstance(draft, FixedDoc) else ()
                for reason in dict.fromkeys(map(describe, refused)):
                    ls.tell(f"{symbol.name} is only partly updated: {reason}", _WARNING)
                if draft.examples:  # A fix that needed no model must not start one.
                    ls.build_vectors(document.workspace)

    return command


async def fix(ls: Session, at: FixRequest) -> None:
    await command_for(replace(FIX, draft=fixing(at.fix)))(ls, at)


async def write_file(ls: Session, at: FileArgument) -> None:
    """Document a whole file. If it is cancelled, deliver the docs that are finished."""
    if (buffer := ls.buffers.get(at.uri)) is None or (claim := (at.uri, "", 0)) in ls.writing:
        return
    drafts, declined = [], []
    with _exclusive(ls, claim, "no docs"):
        anticipation.asked(ls, at.uri)
        async with Job(ls, "Documenting the file", measured=True) as job:
            document = await job.wait(asyncio.ensure_future(ls.document(at.uri, buffer)))
            if not (symbols := await in_thread(lambda: _undocumented(document))):
                ls.tell(WRITE_FILE.absent)
                return
            workers = await in_thread(lambda: ls.engine.workers(job.check, job.downloading))
            with workers, suppress(Cancelled):
                writer = ls.engine.docs(document, job.check, workers=workers)
                results = await in_thread(partial(writer.draft_all, symbols))
                for number, symbol in enumerate(symbols):
                    job.report(f"{number + 1} of {len(symbols)}", 100 * number // len(symbols))
                    result = await in_thread(partial(next, results))
                    if isinstance(result, SourceError):
                        declined.append(f"{symbol.name} ({result})")
                    else:
                        drafts.append(await _recorded(ls, at.uri, document, result))
        if declined:
            ls.tell(f"no doc for {', '.join(declined)}.")
        if drafts:
            await deliver(ls, at.uri, WRITE_FILE, drafts, buffer)


def _undocumented(document: Document) -> list[Symbol]:
    path, parsed = document.relative_path, document.parsed
    usual = partial(document.workspace.usually_documents, path, parsed.language, named=True)
    return [symbol for symbol in parsed.documentable if not symbol.documented and usual(symbol)]


@contextmanager
def _exclusive(ls: Session, claim: tuple[str, str, int], failure: str) -> Iterator[None]:
    """Block a second request for the same symbol, and tell the user if this one fails."""
    ls.writing.add(claim)
    try:
        with ls.prefetcher.paused():
            yield
    except Cancelled:
        ls.prefetcher.stop()
    except EXPECTED as error:
        ls.prefetcher.stop()
        ls.tell(f"{failure}: {describe(error)}", _WARNING)
    finally:
        ls.writing.discard(claim)


async def _recorded(ls: Session, uri: str, document: Document, draft: Draft) -> Draft:
    """Remember a draft's examples, and record a new doc as Docshift's own."""
    if isinstance(draft, DocDraft):
        written = [(draft.edit.symbol.qualified_name, draft.text)]
        await in_thread(lambda: document.workspace.ledger.record(written))
    ls.remember(uri, draft)
    return draft
