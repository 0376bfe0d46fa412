"""The editor's open texts. pygls keeps them too, but splits lines where editors do not."""

import codecs
from dataclasses import dataclass
from functools import cached_property

from lsprotocol import types

from docshift.errors import SourceError, describe
from docshift.syntax.language import Language
from docshift.syntax.lines import Lines
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol


@dataclass
class FileArgument:
    uri: str


@dataclass
class PositionArgument:
    uri: str
    position: types.Position


@dataclass(frozen=True)
class Buffer:
    """One version of an open text. `encoding` is the unit of its positions."""

    text: str
    version: int
    language: Language
    encoding: str

    @cached_property
    def parsed(self) -> Parsed:
        return Parsed(self.text, self.language)

    def changed(self, params: types.DidChangeTextDocumentParams) -> "Buffer":
        text = self.text
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                lines = Lines(text.encode("utf-8", "replace"))
                start, end = (
                    self._offset(lines, at) for at in (change.range.start, change.range.end)
                )
                text = lines.data[:start].decode() + change.text + lines.data[end:].decode()
            else:
                text = change.text
        return Buffer(text, params.text_document.version, self.language, self.encoding)

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self.text.encode("utf-8", "replace"))

    def around(self, position: types.Position) -> tuple[int, str, str]:
        """Give a position's offset, and its line before it and after it."""
        lines = self._lines
        at = self._offset(lines, position)
        return at, lines.before(at).decode(), lines.data[at : lines.line_end(at)].decode()

    def symbol_at(self, position: types.Position) -> Symbol | None:
        offset, module = self._offset(self.parsed.lines, position), self.parsed.module
        if module and module.doc and module.doc.start <= offset <= module.doc.end:
            return module
        return self.parsed.symbol_at(position.line, offset)

    @property
    def file_encoding(self) -> str:
        try:
            return codecs.lookup(self.language.encoding(self.parsed.data)).name
        except (SyntaxError, LookupError) as error:
            raise SourceError(describe(error)) from error

    def range(self, start: int, end: int) -> types.Range:
        ends = (self.parsed.lines.position(offset, self.encoding) for offset in (start, end))
        return types.Range(*(types.Position(line, column) for line, column in ends))

    def _offset(self, lines: Lines, position: types.Position) -> int:
        return lines.offset(position.line, position.character, self.encoding)
