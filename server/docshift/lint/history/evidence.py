"""What earlier versions of a function show about an entry that no longer fits it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import tee

from docshift.analysis import types
from docshift.analysis.renaming import calls_unchanged, renamed_params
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
                renames = renamed_params(version.symbol.function, function, now.language)
                confirmed = renames and calls_unchanged(then, now, self.now.symbol.name, renames)
                self._renames[id(version)] = renames if confirmed else {}
            if new := self._renames[id(version)].get(key):
                return parent + dot + new
        return ""

    def was_param(self, name: str) -> bool:
        return any(self._with_param(name))

    def was_removed(self, name: str) -> bool:
        """Whether an entry's parameter was removed, and no new one could be what it describes."""
        now = self.now
        if name.rpartition(".")[2] in self._words_of_code:
            return False  # It may live on as a key, a field or a decorator's argument.
        return any(
            version.texts.get(("params", name)) == now.texts.get(("params", name))
            and version.decorators == now.decorators
            and not self._is_still_accepted(name, version)
            and self._undocumented_params <= version.params
            for version in self._with_param(name)
        )

    def had_result(self, section: str) -> bool:
        """Whether the function had the result that a section describes, while it had this text."""
        key = section, ""
        versions = self._latest_matching(lambda version: getattr(version.symbol, section), key)
        return any(version.texts.get(key) == self.now.texts.get(key) for version in versions)

    def had_type(self, section: str, name: str, type_: str) -> bool:
        """Whether the code declared the type that the doc gives."""

        def declares(version: Version) -> bool:
            symbol = version.symbol
            results = {"returns": symbol.return_type, "yields": symbol.yielded_type}
            declared = results.get(section) or {p.name: p.type for p in symbol.params}.get(name)
            return bool(declared and types.is_same(type_, declared))

        return any(self._latest_matching(declares, (section, name)))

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
    def _undocumented_params(self) -> set[str]:
        listed = {entry_name(entry).rpartition(".")[2] for entry in self.now.doc.params}
        return self.now.params - listed

    def _with_param(self, name: str) -> Iterator[Version]:
        key = name.rpartition(".")[2]
        return self._latest_matching(lambda version: key in version.params, ("params", name))

    def _latest_matching(
        self, matches: Callable[[Version], bool], entry: tuple[str, str]
    ) -> Iterator[Version]:
        """Give matching versions, newest first, up to a commit that matches or lacks `entry`."""
        self._versions, versions = tee(self._versions)
        for version in versions:
            if matching := matches(version):
                yield version
            if version.committed and (matching or entry not in version.texts):
                return


def _earlier_versions(document: Document, now: Version, recent: bool) -> Iterator[Version]:
    """Give each different version of a symbol, the newest first."""
    later = now
    for text in earlier_texts(document, recent):
        if later.source in text.data:
            continue  # Most commits change other functions, and need no parsing.
        if text.parsed and (symbol := _find_in_earlier(later, text.parsed)):
            yield (later := Version(text.parsed, symbol, text.committed))
        elif text.committed:
            return


def _find_in_earlier(later: Version, earlier: Parsed) -> Symbol | None:
    """Find a symbol in an earlier text. One of several overloads must have the same doc."""
    symbol = later.symbol

    def same_named(parsed: Parsed) -> list[Symbol]:
        named = (each for each in parsed.symbols if each.qualified_name == symbol.qualified_name)
        return [each for each in named if each.kind == symbol.kind and not each.broken]

    def doc_words(each: Symbol) -> list[str]:
        return words_in(each.doc.text) if each.doc else []

    found, siblings = same_named(earlier), [s for s in same_named(later.parsed) if s is not symbol]
    if siblings or len(found) > 1:
        found = [each for each in found if all(each.params != other.params for other in siblings)]
        same = [each for each in found if each.params == symbol.params]
        found = same or [each for each in found if doc_words(each) == doc_words(symbol)]
    return found[0] if len(found) == 1 else None
