"""The ways to fix a doc's findings, and which of them are safe.

A safe fix rests on evidence, and cannot lose a true word or put one under the wrong name.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from docshift.analysis import types
from docshift.analysis.destructuring import pairing_is_guessed
from docshift.analysis.parameters import match_params
from docshift.analysis.spelling import folded, is_typo
from docshift.comments.doc import entry_name
from docshift.comments.editing.editable_comment import EditableComment
from docshift.comments.editing.removal import removes_cleanly
from docshift.comments.editing.reordering import reorders_cleanly
from docshift.config import section_of
from docshift.lint.history.evidence import Evidence
from docshift.lint.rules.result import RuleResult
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document

_MAX_CANDIDATES = 4  # new names to offer for one entry
_MAX_NAMES_FOR_TYPOS = 50  # names on either side, since each pair is compared
_CONTINUES_A_PHRASE = re.compile(r"(of|to|for|that|which|in|on|from|with|by|is|are|this|the|an?) ")
_RESULTS = {"returns": "return value", "yields": "yielded value"}


class Safety(Enum):
    SAFE = "safe"
    LIKELY = "likely"  # the best guess, which `--unsafe-fixes` makes
    POSSIBLE = "possible"  # an alternative, which only a person can choose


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
    """List every way to fix a doc's findings, including those that exclude each other."""
    planner = _Planner(document, symbol, failures)
    return [
        *planner.for_names(),
        *(fix for failure in failures for fix in planner.for_failure(failure)),
    ]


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
        self._pairing_is_guessed = pairing_is_guessed(self._language.signature(symbol), self._doc)
        self._entries = {entry_name(entry): entry for entry in self._doc.params}

        def subjects(code: str) -> list[str]:
            return [failure.subject for failure in failures if failure.code == code]

        self._likely_renames = {
            f.old_name: f.subject for f in failures if f.code == "param-renamed"
        }
        self._stale = {*self._likely_renames, *subjects("param-extra")}
        self._missing = subjects("param-renamed") + subjects("param-missing")
        self._renames = self._proven_renames(self._stale, set(self._missing))

    def for_names(self) -> Iterator[Fix]:
        """Fix extra entries and missing ones together, since a pair of them may be a rename."""
        renames = self._renames
        yield from (Fix("rename", Safety.SAFE, name=old, new=new) for old, new in renames.items())

        taken = set(renames.values())
        missing = [name for name in self._missing if name not in taken]
        guesses = {
            old: new
            for old, new in self._likely_renames.items()
            if old not in renames and old not in self._match.weak_renames and new not in taken
        }
        doubtful = self._pairing_is_guessed
        unexplained = (name for name in self._match.unmatched_entries if name not in renames)
        for old in dict.fromkeys(unexplained):
            reported = old in self._stale
            removed = reported and self._evidence.was_removed(old)
            if removed and removes_cleanly(self._editable, self._entries[old]):
                guesses.pop(old, None)
                yield Fix("remove", Safety.SAFE, name=old)
                continue
            doubtful = True  # even if it has no name, or may be a key of `**kwargs`
            if reported or (missing and self._evidence.was_param(old)):
                yield from self._alternatives(old, missing, guesses.get(old), reported)
        guessed = set(guesses.values())
        for name in missing:
            # A doubtful entry may be this parameter's, and a new entry would hide that.
            safety = Safety.POSSIBLE if name in guessed else _safe_if(not doubtful)
            yield Fix("add", safety, name=name)

    def _proven_renames(self, stale: set[str], missing: set[str]) -> dict[str, str]:
        """Map old names to new ones, where spelling or history shows exactly one pairing."""
        entries, params = self._match.unmatched_entries, self._match.unmatched_params
        available, spellings = set(params), dict[str, list[str]]()
        for name in params:
            spellings.setdefault(folded(name), []).append(name)
        pairs = []
        for old in (name for name in entries if params and (missing or name in stale)):
            names = spellings.get(folded(old)) or [self._evidence.new_name(old)]
            if names == [""] and max(len(entries), len(params)) <= _MAX_NAMES_FOR_TYPOS:
                names = [new for new in params if self._is_misspelt(old, new)]
            pairs += [(old, new) for new in names if new in available]
        olds, news = Counter(old for old, _ in pairs), Counter(new for _, new in pairs)
        unique = ((old, new) for old, new in pairs if olds[old] == news[new] == 1)
        return {old: new for old, new in unique if old in stale or new in missing}

    def _is_misspelt(self, old: str, new: str) -> bool:
        declared = next(param.type for param in self._match.expected if param.name == new)
        alike = is_typo(old, new) and not types.contradicts(self._entries[old].type, declared)
        return alike and not self._evidence.was_param(old)

    def _alternatives(
        self, old: str, missing: list[str], guess: str | None, reported: bool
    ) -> Iterator[Fix]:
        # `@param {string} name of the file` has no name: its first word is part of its text.
        may_lack_name = not self._editable.is_string and not self._language.docs.names_are_marked
        nameless = may_lack_name and _CONTINUES_A_PHRASE.match(self._entries[old].text)
        for new in dict.fromkeys(filter(None, [guess, *missing[:_MAX_CANDIDATES]])):
            best = Safety.LIKELY if new == guess else Safety.POSSIBLE
            if nameless:
                yield Fix("name", best, name=old, new=new)
            yield Fix("rename", Safety.POSSIBLE if nameless else best, name=old, new=new)
        yield Fix("remove", Safety.LIKELY if reported and not guess else Safety.POSSIBLE, name=old)

    def for_failure(self, failure: RuleResult) -> Iterator[Fix]:
        section, problem = section_of(failure.code), failure.code.partition("-")[2]
        if problem == "type":
            safety = _safe_if(self._type_is_proven(failure, section))
            yield Fix("retype", safety, section, failure.subject, failure.actual_type)
        elif problem == "order":
            old_names = {new: old for old, new in self._renames.items()}
            order = [old_names.get(param.name, param.name) for param in self._match.expected]
            safe = not self._pairing_is_guessed and reorders_cleanly(self._editable, order)
            yield Fix("reorder", _safe_if(safe))
        elif section == "yields" and failure.wrong_label:
            # Never safe: "A list of the rows" would be false of each row that is yielded.
            yield Fix("relabel", Safety.LIKELY, "returns" if problem == "missing" else "yields")
        elif section != "params" and problem == "extra":
            clean = all(
                removes_cleanly(self._editable, each) for each in self._doc.section(section)
            )
            yield Fix("remove", _safe_if(clean and self._evidence.had_result(section)), section)
        elif section != "params":
            yield Fix("add", Safety.SAFE, section, failure.subject)

    def _type_is_proven(self, failure: RuleResult, section: str) -> bool:
        """An inferred type is never proof, and the doc's type may say more than the code's."""
        if section == "returns" and not self._symbol.return_type:
            return False
        paired = (entry for param, entry in self._match.pairs if param.name == failure.subject)
        entry = next(paired, None) if section == "params" else self._doc.section(section)[0]
        name = entry_name(entry) if entry else ""
        if entry is None or (name in self._match.unmatched_entries and name not in self._renames):
            return False  # Which parameter it describes is itself a guess.
        one_plain_word = entry.type.isalpha() and types.contradicts(entry.type, failure.actual_type)
        return one_plain_word or self._evidence.had_type(section, failure.subject, entry.type)
