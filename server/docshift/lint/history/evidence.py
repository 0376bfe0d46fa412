"""What earlier versions of a function show about an entry that no longer fits it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import tee

from docshift.analysis import types
from docshift.analysis.renaming import calls_agree, renamed_params
from docshift.comments.doc import Doc, entry_name
from docshift.comments.editing.kept_words import words_in
from docshift.comments.formats.parse import parse_comment
from docshift.config import SECTIONS
from docshift.lint.history.texts import earlier_texts
from docshift.syntax.parse import Parsed
from docshift.syntax.stubs import find_stub
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document

_OPTIONS = re.compile(r"(?i)(options|opts|params|config|settings|props|attrs)$")


@dataclass
class Version:
    """A symbol as it is, or once was."""

    parsed: Parsed
    symbol: Symbol
    committed: bool = False

    @cached_property
    def doc(self) -> Doc:
        comment = self.symbol.doc
        return parse_comment(comment, self.parsed.language).doc if comment else Doc()

    @cached_property
    def params(self) -> set[str]:
        return set(self.symbol.param_names)

    @cached_property
    def texts(self) -> dict[tuple[str, str], list[str]]:
        """The words of the entries, by section and name."""
        found: dict[tuple[str, str], list[str]] = {}
        for section in SECTIONS:
            for entry in self.doc.section(section):
                found.setdefault((section, entry_name(entry)), []).extend(words_in(entry.text))
        return found

    @cached_property
    def source(self) -> bytes:
        symbol = self.symbol
        return self.parsed.data[min(symbol.start, (symbol.doc or symbol).start) : symbol.end]

    @property
    def decorators(self) -> list[bytes]:
        both = self.symbol, self.symbol.function
        return [self.parsed.data[each.start : each.node.start_byte].strip() for each in both]


class Evidence:
    """Reads history only as far back as a question needs. With no history, it shows nothing."""

    def __init__(self, document: Document, symbol: Symbol, recent: bool = False) -> None:
        self.now = Version(document.parsed, symbol)
        self._versions = _earlier_versions(document, self.now, recent)
        self._renames: dict[int, dict[str, str]] = {}

    def new_name(self, name: str) -> str:
        """Give the name of the parameter that an entry describes, if only its name has changed."""
        function, (parent, dot, key) = self.now.symbol.function, name.rpartition(".")
        # Without code, nothing shows that `timeout(seconds)` and `timeout(millis)` differ.
        bodiless = function.kind == "class" or not function.node.child_by_field_name("body")
        if bodiless or find_stub(function, self.now.parsed.lines):
            return ""
        for version in self._with_param(name):
            if id(version) not in self._renames:
                then, now = version.parsed, self.now.parsed
                swaps = renamed_params(version.symbol.function, function, now.language)
                agreed = swaps and calls_agree(then, now, self.now.symbol.name, swaps)
                self._renames[id(version)] = swaps if agreed else {}
            if new := self._renames[id(version)].get(key):
                return parent + dot + new
        return ""

    def was_param(self, name: str) -> bool:
        return any(self._with_param(name))

    def was_removed(self, name: str) -> bool:
        """Whether an entry's parameter went, and nothing came that its text could now describe."""
        now = self.now
        if name.rpartition(".")[2] in self._words_of_code:
            return False  # It may live on as a key, a field or a decorator's argument.
        return any(
            version.texts.get(("params", name)) == now.texts.get(("params", name))
            and version.decorators == now.decorators
            and not self._is_still_accepted(name, version)
            and self._unlisted <= version.params
            for version in self._with_param(name)
        )

    def had_result(self, section: str) -> bool:
        """Whether the function had the result that a section describes, in these very words."""
        key = section, ""
        versions = self._last(lambda version: getattr(version.symbol, section), key)
        return any(version.texts.get(key) == self.now.texts.get(key) for version in versions)

    def had_type(self, section: str, name: str, type_: str) -> bool:
        """Whether the code declared the type that the doc gives."""

        def declares(version: Version) -> bool:
            symbol = version.symbol
            results = {"returns": symbol.return_type, "yields": symbol.yielded_type}
            declared = results.get(section) or {p.name: p.type for p in symbol.params}.get(name)
            return bool(declared and types.is_same(type_, declared))

        return any(self._last(declares, (section, name)))

    def _is_still_accepted(self, name: str, then: Version) -> bool:
        """Whether a parameter may have become an unnamed block, or a key of the options."""
        symbol, code, word = self.now.symbol, then.parsed.code(then.symbol), re.escape(name)
        if then.parsed.language.signature(symbol).uses_unnamed_block() and f"&{name}" in code:
            return True
        as_key = rf"""[:.'"]{word}\b|\b{word}\s*(:|=>?)\s*{word}\b|\{{[^{{}}();]*\b{word}\s*[,}}]"""
        has_options = any(p.default == "{}" or _OPTIONS.search(p.name) for p in symbol.params)
        return has_options and bool(re.search(as_key, code))

    @cached_property
    def _words_of_code(self) -> set[str]:
        return set(words_in(self.now.parsed.code(self.now.symbol)))

    @cached_property
    def _unlisted(self) -> set[str]:
        listed = {entry_name(entry).rpartition(".")[2] for entry in self.now.doc.params}
        return self.now.params - listed

    def _with_param(self, name: str) -> Iterator[Version]:
        key = name.rpartition(".")[2]
        return self._last(lambda version: key in version.params, ("params", name))

    def _last(self, fits: Callable[[Version], bool], entry: tuple[str, str]) -> Iterator[Version]:
        """Give the versions that fit, back to the first such commit or to the entry's birth."""
        self._versions, versions = tee(self._versions)
        for version in versions:
            if fitting := fits(version):
                yield version
            if version.committed and (fitting or entry not in version.texts):
                return


def _earlier_versions(document: Document, now: Version, recent: bool) -> Iterator[Version]:
    """Give each different version of a symbol, the newest first."""
    later = now
    for text in earlier_texts(document, recent):
        if later.source in text.data:
            continue  # Most commits change other functions, and need no parsing.
        if text.parsed and (symbol := _counterpart(later, text.parsed)):
            yield (later := Version(text.parsed, symbol, text.committed))
        elif text.committed:
            return


def _counterpart(later: Version, earlier: Parsed) -> Symbol | None:
    """Find a symbol in an earlier text. One of several overloads must have the same doc."""
    symbol = later.symbol

    def namesakes(parsed: Parsed) -> list[Symbol]:
        named = (each for each in parsed.symbols if each.qualified_name == symbol.qualified_name)
        return [each for each in named if each.kind == symbol.kind and not each.broken]

    def said(each: Symbol) -> list[str]:
        return words_in(each.doc.text) if each.doc else []

    found, siblings = namesakes(earlier), [s for s in namesakes(later.parsed) if s is not symbol]
    if siblings or len(found) > 1:
        found = [each for each in found if all(each.params != other.params for other in siblings)]
        same = [each for each in found if each.params == symbol.params]
        found = same or [each for each in found if said(each) == said(symbol)]
    return found[0] if len(found) == 1 else None
