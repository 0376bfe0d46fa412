"""One sentence of a doc, in the form in which the rules read it."""

import re
from dataclasses import dataclass
from functools import cached_property

from docshift.comments.doc import Entry, entry_name
from docshift.syntax.symbols import Param
from docshift.verify.subject import Subject
from docshift.verify.vocabulary import root

# What a rule finds: the reason, and the offset of the offending words.
Fault = tuple[str, int] | None

_CODE = re.compile(
    r"(?::[\w:]+:)?`+[^`]+`+|\{@\w+ [^}]+\}|<(code|c)>.*?</\1>|</?\w[^<>]*>|https?://\S+"
    r"|(?<!\w)\"[^\"]*\"|(?<!\w)'[^']*'(?!\w)|\b\w*(?:_|[a-z][A-Z]|\w\.\w)[\w.]*\b"
)
_LITERAL = re.compile(
    r"(?i)(?:\W|@code|code>)*\b(true|false|none|null|nil|undefined)\b(?:\W|code>)*"
)


@dataclass(eq=False)
class Claim:
    text: str
    section: str
    entry: Entry | None
    subject: Subject

    @cached_property
    def prose(self) -> str:
        """The text in lower case, with `#` in place of code and quotations. Offsets are the same.

        Literals such as `true` stay, and the name with which a summary may start goes.
        """
        name, text = self.subject.symbol.name, self.text
        if self.section == "summary" and re.match(rf"{re.escape(name)} (\w+s|\w+ly|will)\b", text):
            text = " " * len(name) + text[len(name) :]
        return _CODE.sub(_masked, text).replace("İ", "i").lower()

    @cached_property
    def words(self) -> list[tuple[str, str, int]]:
        """Each word of the prose, with its root and its offset."""
        return [(m[0], root(m[0]), m.start()) for m in re.finditer(r"[^\W\d_]+", self.prose)]

    @cached_property
    def param(self) -> Param | None:
        """The parameter that the sentence describes, if it is a parameter's entry."""
        if self.entry is None or self.section != "params":
            return None
        params = self.subject.symbol.function.params
        name = entry_name(self.entry).rpartition(".")[2].lstrip("*$&")
        every = (each for param in params for each in (param, *param.children))
        return next((each for each in every if each.name.lstrip("$") == name), None)

    def find(self, pattern: str, start: int = 0) -> re.Match[str] | None:
        return re.compile(pattern).search(self.prose, start)


def _masked(code: re.Match[str]) -> str:
    literal = _LITERAL.fullmatch(code[0])
    return literal[1].center(len(code[0])) if literal else "#" * len(code[0])
