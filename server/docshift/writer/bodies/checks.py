"""Check a new body and place it. Nothing is ever run, so the checks are all static."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from docshift.analysis.names import Names
from docshift.errors import SourceError
from docshift.syntax.languages import language_of
from docshift.syntax.parse import Parsed
from docshift.syntax.recovery import error_spans
from docshift.syntax.source import read_source
from docshift.syntax.stubs import Stub, find_stub
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document
from docshift.writer.edits import Edit, place

_MOST_FILES = 200
_TODO_COMMENT = re.compile(r"(?i)(#|//|/\*)\W*(todo|fixme|(write |add )?your \w+|implement\w*)\b")
_ONLY_A_CONSTANT = re.compile(r"""(return )?(-?\d+|null|nil|None|(?i:true|false)|""|''|\[\]);?""")
_ONLY_A_CALL = re.compile(r"(return )?(await )?((self|\$?this)(\.|->))?(?P<name>\w+)\(.*")


def require_stub(parsed: Parsed, symbol: Symbol) -> Stub:
    """Give the place for a body, or say why the symbol is not to get one."""
    if symbol.broken:
        raise SourceError("it has a syntax error")
    if not symbol.documented:
        raise SourceError("it has no doc to work from")
    if (stub := find_stub(symbol, parsed.lines)) is None:
        raise SourceError("it is not a stub, and a real body is never replaced")
    return stub


@dataclass
class BodyChecker:
    document: Document
    symbol: Symbol

    def verify(self, body: str) -> None:
        parsed, symbol = self.document.parsed, self.symbol
        if not body:
            raise SourceError("was empty or did not end")
        stored = body.encode(self.document.encoding, "replace").decode(self.document.encoding)
        if stored != body or not re.sub(r"[\n\t]", "", body).isprintable():
            raise SourceError("had characters that the file cannot hold")
        edit = place_body(parsed, symbol, body)
        result, written = apply_body(parsed, edit)
        if find_stub(written, result.lines) or _TODO_COMMENT.search(body):
            raise SourceError("was only a placeholder")
        if symbol.params and _ONLY_A_CONSTANT.fullmatch(body):
            raise SourceError("ignored its parameters")
        overloaded = sum(s.qualified_name == symbol.qualified_name for s in parsed.symbols) > 1
        if (
            (call := _ONLY_A_CALL.fullmatch(body))
            and call["name"] == symbol.name
            and not overloaded
        ):
            raise SourceError("only called itself")
        if symbol.returns and symbol.return_type and not re.search(r"\b(return|yield)\b", body):
            raise SourceError("returned nothing")
        if missing := self._missing(result, edit):
            raise SourceError(
                f"used {', '.join(f'`{name}`' for name in missing)}, not defined here"
            )

    def _missing(self, result: Parsed, edit: Edit) -> list[str]:
        names, language = Names(result), result.language
        span = edit.start, edit.start + len(edit.text.encode())
        repo_stats = self.document.workspace.repo_stats(language)
        classes = (self.symbol.owner, *self.symbol.bases)
        free = [name for name in names.unresolved(*span) if name not in self._declared_in_folder]
        if language.scoping.members_in_scope:
            free = [name for name in free if not repo_stats.inherits(name, classes)]
        return free + [
            m for m in names.unknown_members(*span) if not repo_stats.inherits(m, classes)
        ]

    @cached_property
    def _declared_in_folder(self) -> set[str]:
        """The names that other files of the folder declare, where the language shares them."""
        path, language = self.document.path, self.document.parsed.language
        declared: set[str] = set()
        if language.scoping.folder_in_scope and path.parent.is_dir():
            files = sorted(each for each in path.parent.iterdir() if language_of(each) is language)
            for file in (each for each in files[:_MOST_FILES] if each != path):
                with suppress(SourceError):
                    declared |= Names(read_source(file).parsed).exported
        return declared


def place_body(parsed: Parsed, symbol: Symbol, body: str) -> Edit:
    return place(parsed, symbol, body, at=require_stub(parsed, symbol).placement)


def apply_body(parsed: Parsed, edit: Edit) -> tuple[Parsed, Symbol]:
    """Give the edited text and the function in it, or refuse unless the body stays inside."""
    data = parsed.data[: edit.start] + edit.text.encode() + parsed.data[edit.end :]
    result, old = Parsed(data.decode(), parsed.language), edit.symbol
    fingerprint = parsed.language.fingerprint
    if len(error_spans(result.root)) > len(error_spans(parsed.root)) or (
        fingerprint(parsed.text) is not None and fingerprint(result.text) is None
    ):
        raise SourceError("did not parse")
    written = next((s for s in result.symbols if (s.start, s.name) == (old.start, old.name)), None)
    end = edit.start + len((edit.lead + edit.content).encode())
    if written is None or written.broken or written.node.end_byte < end:
        raise SourceError("did not stay inside the function")
    return result, written
