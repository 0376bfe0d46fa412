"""A doc that the user has only just begun: its opening mark, and what the editor closed."""

import re
from dataclasses import dataclass

from docshift.syntax.language import Language
from docshift.syntax.parse import Parsed
from docshift.syntax.recovery import error_spans
from docshift.syntax.symbols import Symbol

# What may follow an opening mark on its line, such as a closing mark that the editor added.
# A zero stands for the cursor.
_AFTER_QUOTES = r"""\0["']{0,3}"""
_AFTER_MARK = {'"""': _AFTER_QUOTES, "'''": _AFTER_QUOTES, "/**": r" ?\0 ?(\*/)?"}
_AFTER_LINE_COMMENT = r" ?\0"
_EMPTY = {'"""': '""""""', "'''": "''''''", "/**": "/** */"}


@dataclass(frozen=True)
class Opener:
    start: int  # of the line's content, in the text as it was typed
    end: int
    mark: str
    parsed: Parsed  # with a closed, empty doc in its place
    symbol: Symbol

    @property
    def empty_doc(self) -> str:
        return _EMPTY.get(self.mark, self.mark)


def typed_mark(before: str, after: str, language: Language) -> str:
    """Give the mark that opens a doc, if it is all that a line has around the cursor."""
    line = f"{before.lstrip()}\0{after.rstrip()}"
    for mark in language.docs.opening_marks:
        if re.fullmatch(re.escape(mark) + _AFTER_MARK.get(mark, _AFTER_LINE_COMMENT), line):
            return mark
    return ""


def find_opener(typed: Parsed, cursor: int, mark: str) -> Opener | None:
    data, end = typed.data, typed.lines.line_end(cursor)
    start = cursor - len(typed.lines.before(cursor).lstrip())
    closed = data[:start] + _EMPTY.get(mark, mark).encode() + data[end:]
    parsed = Parsed(closed.decode(), typed.language)
    if len(error_spans(parsed.root)) > len(error_spans(typed.root)):
        return None  # It opens or closes a doc that is there already.
    for symbol in parsed.documentable:
        if symbol.doc and symbol.doc.start == start and not symbol.documented:
            alone = "\n" not in symbol.doc.text
            return Opener(start, end, mark, parsed, symbol) if alone else None
    return None
