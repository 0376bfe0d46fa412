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
    r"(?::[\w:]+:)?`+[^`]+`+|\{@\w+ [^}]+\}|<(code|c)>.*?</\1>|</?\w[^<>]*>|https?://[^\s)]+"
    r"|(?<!\w)\"[^\"]*\"|(?<!\w)'[^']*'(?!\w)|\b\w*(?:_|[a-z][A-Z]|\w\.\w)[\w.]*\b"
)
_LITERAL = re.compile(
    r"(?i)(?:\W|@code|code>)*\b(true|false|none|null|nil|undefined)\b(?:\W|code>)*"
)

_RETURNS = re.compile(
    r"(?:^\s*(?:this \w+ |it )?(?:will )?|\b(?:and|then|or|otherwise|but) |[,;] )"
    r"(?P<verb>return(?:s|ing)?)\b(?! (?:values?|types?|statements?|codes?|to|from)\b):?\s*"
)
_GIVES = re.compile(r"\s*(?:get|calculate|compute|find|retrieve|fetch)s?\s+")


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

    @cached_property
    def returns(self) -> re.Match[str] | None:
        """The verb "returns" in a summary or a result's entry, said of the function."""
        is_about_result = self.subject.is_function and self.section in ("summary", "returns")
        return _RETURNS.search(self.prose) if is_about_result else None

    @cached_property
    def result_start(self) -> int | None:
        """The offset of the words that say what the function returns, if there are any."""
        if self.section == "returns":
            return opening.end() if (opening := _RETURNS.match(self.prose)) else 0
        if self.returns:
            return self.returns.end()
        gives = self.section == "summary" and self.subject.is_function
        found = _GIVES.match(self.prose) if gives and self.subject.symbol.returns else None
        return found.end() if found else None

    def find(self, pattern: str, start: int = 0) -> re.Match[str] | None:
        return re.compile(pattern).search(self.prose, start)


def _masked(code: re.Match[str]) -> str:
    literal = _LITERAL.fullmatch(code[0])
    return literal[1].center(len(code[0])) if literal else "#" * len(code[0])
