"""The ways to fix a doc's findings, and which of them are safe.

A safe fix rests on evidence, and cannot lose a true word or put one under the wrong name.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from docshift.analysis import types
from docshift.analysis.parameters import match_params, pairing_is_guessed
from docshift.analysis.spelling import folded, is_typo
from docshift.comments.doc import entry_name
from docshift.comments.editing.editable_comment import EditableComment
from docshift.comments.editing.removal import removes_cleanly
from docshift.comments.editing.reordering import reorders_cleanly
from docshift.config import section_of
from docshift.lint.history.evidence import Evidence
from docshift.lint.rules import RuleResult
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document

_MOST_CANDIDATES = 4  # new names to offer for one entry
_MOST_FOR_TYPOS = 50  # names on either side, since each pair is compared
_GOES_ON = re.compile(r"(of|to|for|that|which|in|on|from|with|by|is|are|this|the|an?) ")
_RESULTS = {"returns": "return value", "yields": "yielded value"}


class Safety(Enum):
    SAFE = "safe"
    LIKELY = "likely"  # the best guess, which `--unsafe-fixes` makes
    POSSIBLE = "possible"  # another reading, which only a person can choose


@dataclass(frozen=True)
class Fix:
    action: str  # rename, name, remove, relabel, retype, reorder or add
    safety: Safety
    section: str = "params"
    name: str = ""  # of the entry
    new: str = ""  # its new name or type

    @property
    def title(self) -> str:
        subject = f"`{self.name}`" if self.name else f"the {_RESULTS.get(self.section)}"
        label = "yielded" if self.section == "returns" else "returned"
        return {
            "rename": f"Rename {subject} to `{self.new}` in the doc",
            "name": f"Insert the name `{self.new}` before {subject}",
            "remove": f"Remove the entry for {subject}",
            "relabel": f"Relabel {subject} as {label}",
            "retype": f"Change the type of {subject} to `{self.new}`",
            "reorder": "Put the entries in the parameters' order",
            "add": f"Add an entry for {subject}",
        }[self.action]


def find_fixes(document: Document, symbol: Symbol, failures: Sequence[RuleResult]) -> list[Fix]:
    """List every reading of a doc's findings."""
    planner = _Planner(document, symbol, failures)
    return [*planner.for_names(), *(fix for test in failures for fix in planner.for_test(test))]


def chosen(fixes: Sequence[Fix], unsafe: bool = False) -> list[Fix]:
    wanted = (Safety.SAFE, Safety.LIKELY) if unsafe else (Safety.SAFE,)
    return [fix for fix in fixes if fix.safety in wanted]


def _safe_if(proven: bool) -> Safety:
    return Safety.SAFE if proven else Safety.LIKELY


class _Planner:
    def __init__(self, document: Document, symbol: Symbol, failures: Sequence[RuleResult]) -> None:
        assert symbol.doc, "only a doc can be fixed"
        self._symbol = symbol
        self._evidence = Evidence(document, symbol)
        self._doc, self._language = self._evidence.now.doc, document.parsed.language
        self._editable = EditableComment(symbol.doc, self._language, "\n")
        self._match = match_params(symbol, self._doc, symbol.doc.text, self._language, False)
        self._guessed = pairing_is_guessed(symbol, self._doc, self._language)
        self._entries = {entry_name(entry): entry for entry in self._doc.params}

        def subjects(code: str) -> list[str]:
            return [test.subject for test in failures if test.code == code]

        self._guesses = {t.other: t.subject for t in failures if t.code == "param-renamed"}
        self._stale = {*self._guesses, *subjects("param-extra")}
        self._lacking = subjects("param-renamed") + subjects("param-missing")
        self._renames = self._proven_renames(self._stale, set(self._lacking))

    def for_names(self) -> Iterator[Fix]:
        """Settle entries without a parameter, and parameters without an entry, together."""
        renames = self._renames
        yield from (Fix("rename", Safety.SAFE, name=old, new=new) for old, new in renames.items())

        taken, doubtful = set(renames.values()), self._guessed
        lacking, reported = [name for name in self._lacking if name not in taken], self._stale
        unlikely = {*renames, *self._match.arbitrary}
        guesses = {a: b for a, b in self._guesses.items() if not (a in unlikely or b in taken)}
        for old in dict.fromkeys(name for name in self._match.strays if name not in renames):
            gone = old in reported and self._evidence.was_removed(old)
            if gone and removes_cleanly(self._editable, self._entries[old]):
                guesses.pop(old, None)
                yield Fix("remove", Safety.SAFE, name=old)
            elif old in reported or (lacking and self._evidence.was_param(old)):
                doubtful = True
                yield from self._readings(old, lacking, guesses.get(old), old in reported)
        guessed = set(guesses.values())
        for name in lacking:
            # A new entry would hide that a doubtful one may be this parameter's.
            safety = Safety.POSSIBLE if name in guessed else _safe_if(not doubtful)
            yield Fix("add", safety, name=name)

    def _proven_renames(self, stale: set[str], lacking: set[str]) -> dict[str, str]:
        strays, unlisted = self._match.strays, self._match.unlisted
        free, spellings = set(unlisted), dict[str, list[str]]()
        for name in unlisted:
            spellings.setdefault(folded(name), []).append(name)
        pairs = []
        for old in (name for name in strays if unlisted and (lacking or name in stale)):
            names = spellings.get(folded(old)) or [self._evidence.new_name(old)]
            if names == [""] and max(len(strays), len(unlisted)) <= _MOST_FOR_TYPOS:
                names = [new for new in unlisted if self._is_misspelt(old, new)]
            pairs += [(old, new) for new in names if new in free]
        olds, news = (Counter(pair[side] for pair in pairs) for side in (0, 1))
        sure = ((old, new) for old, new in pairs if olds[old] == news[new] == 1)
        return {old: new for old, new in sure if old in stale or new in lacking}

    def _is_misspelt(self, old: str, new: str) -> bool:
        declared = next(param.type for param in self._match.expected if param.name == new)
        alike = is_typo(old, new) and not types.contradicts(self._entries[old].type, declared)
        return alike and not self._evidence.was_param(old)

    def _readings(
        self, old: str, lacking: list[str], guess: str | None, reported: bool
    ) -> Iterator[Fix]:
        # `@param {string} name of the file` has no name: its first word is part of its text.
        tagged = not self._editable.is_string and not self._language.docs.names_are_marked
        nameless = tagged and _GOES_ON.match(self._entries[old].text)
        for new in dict.fromkeys(filter(None, [guess, *lacking[:_MOST_CANDIDATES]])):
            best = Safety.LIKELY if new == guess else Safety.POSSIBLE
            if nameless:
                yield Fix("name", best, name=old, new=new)
            yield Fix("rename", Safety.POSSIBLE if nameless else best, name=old, new=new)
        yield Fix("remove", Safety.LIKELY if reported and not guess else Safety.POSSIBLE, name=old)

    def for_test(self, test: RuleResult) -> Iterator[Fix]:
        section, fault = section_of(test.code), test.code.partition("-")[2]
        if fault == "type":
            safety = _safe_if(self._type_is_proven(test, section))
            yield Fix("retype", safety, section, test.subject, test.other)
        elif fault == "order":
            old_names = {new: old for old, new in self._renames.items()}
            order = [old_names.get(param.name, param.name) for param in self._match.expected]
            yield Fix(
                "reorder", _safe_if(not self._guessed and reorders_cleanly(self._editable, order))
            )
        elif section == "yields" and test.other:
            # "A list of the rows" is false of each row that is yielded.
            yield Fix("relabel", Safety.LIKELY, "returns" if fault == "missing" else "yields")
        elif section != "params" and fault == "extra":
            clean = all(
                removes_cleanly(self._editable, each) for each in self._doc.section(section)
            )
            yield Fix("remove", _safe_if(clean and self._evidence.had_result(section)), section)
        elif section != "params":
            yield Fix("add", Safety.SAFE, section, test.subject)

    def _type_is_proven(self, test: RuleResult, section: str) -> bool:
        """An inferred type is never proof, and the doc's type may say more than the code's."""
        if section == "returns" and not self._symbol.return_type:
            return False
        paired = (entry for param, entry in self._match.pairs if param.name == test.subject)
        entry = next(paired, None) if section == "params" else self._doc.section(section)[0]
        name = entry_name(entry) if entry else ""
        if entry is None or (name in self._match.strays and name not in self._renames):
            return False  # Which parameter it describes is itself a guess.
        one_plain_word = entry.type.isalpha() and types.contradicts(entry.type, test.other)
        return one_plain_word or self._evidence.had_type(section, test.subject, entry.type)
