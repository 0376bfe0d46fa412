"""What a repository usually does: its votes, the kinds it documents, and its types."""

import json
import re
from collections import Counter, defaultdict
from functools import cached_property
from typing import Any, NamedTuple

from docshift.comments.infer import Votes
from docshift.syntax.language import Language
from docshift.syntax.symbols import Symbol
from docshift.workspace.index import Index
from docshift.workspace.scan import is_test_path

_ORDINARY = ("function", "method", "class")
_BY_DEFAULT = (*_ORDINARY, "member")
_EVIDENCE = 5  # symbols of a kind, below which the default holds


class Counted(NamedTuple):
    path: str
    kind: str
    by_a_person: bool
    documented: bool


class Habits:
    """A reading of the index for one language, valid until the index changes."""

    def __init__(self, index: Index, language: Language) -> None:
        self._database = index.database
        self._language = language

    def votes(self, folder: str | None = None) -> Votes:
        """Give the votes of one folder, or of the whole repository."""
        return self._votes.get(folder, {})

    @cached_property
    def _votes(self) -> dict[str | None, dict[str, Counter[Any]]]:
        totals: dict[str | None, dict[str, Counter[Any]]] = defaultdict(
            lambda: defaultdict(Counter)
        )
        sql = "SELECT folder, test, votes FROM files WHERE language = ?"
        for folder, test, votes in self._database.rows(sql, self._language.name):
            for ballot, tally in json.loads(votes).items():
                for value, count in tally:
                    totals[folder][ballot][value] += count
                    if not test:
                        totals[None][ballot][value] += count
        return totals

    def kind(self, path: str, symbol: Symbol) -> str:
        """Say which of `config.KINDS` a symbol is, given its file and its ancestors."""
        inherited = symbol.overrides or self.inherits(symbol.name, symbol.bases)
        return _kind(symbol.kind, is_test_path(path), symbol.private, inherited)

    @cached_property
    def documented_kinds(self) -> frozenset[str]:
        """The kinds documented at least half as often as the best documented ordinary kind."""
        total: Counter[str] = Counter()
        documented: Counter[str] = Counter()
        for each in self.census:
            total[each.kind] += 1
            documented[each.kind] += each.by_a_person
        del total["test module"]
        rates = {kind: documented[kind] / n for kind, n in total.items() if n >= _EVIDENCE}
        best = max(rates.get(kind, 0.0) for kind in _ORDINARY)
        if documented.total() < _EVIDENCE or best < 0.2:
            return frozenset(_BY_DEFAULT)
        # An ordinary kind is left out only where the repository plainly avoids it.
        kinds = {kind for kind in _ORDINARY if rates.get(kind, best) >= best / 5}
        kinds |= {kind for kind, rate in rates.items() if rate >= max(best * 0.6, 0.4)}
        return frozenset(kinds | {kind for kind in _BY_DEFAULT if kind not in rates})

    @cached_property
    def census(self) -> list[Counted]:
        counted = []
        for test, _, name, kind, bases, private, overrides, path, *docs in self._symbols:
            inherited = overrides or self.inherits(name, tuple(bases.splitlines()))
            counted.append(Counted(path, _kind(kind, test, private, inherited), *map(bool, docs)))
        return counted

    @cached_property
    def _symbols(self) -> list[Any]:
        sql = (
            "SELECT test, owner, name, kind, bases, private, overrides, path, by_a_person,"
            " documented FROM symbols JOIN files ON files.id = file WHERE family = ?"
        )
        return list(self._database.rows(sql, self._language.family))

    @cached_property
    def _classes(self) -> tuple[dict[str, set[str]], set[tuple[str, str]]]:
        """Each class's bases, and every pair of a class and a method of its own."""
        parents: dict[str, set[str]] = defaultdict(set)
        for _, _, name, kind, bases, *_ in self._symbols:
            if kind == "class":
                parents[name].update(map(class_name, bases.splitlines()))
        return parents, {(owner, name) for _, owner, name, *_ in self._symbols if owner}

    def inherits(self, name: str, bases: tuple[str, ...]) -> bool:
        """Whether one of these classes, or an ancestor in the repository, has such a method."""
        return any((each, name) in self._classes[1] for each in self.lineage(bases))

    def lineage(self, bases: tuple[str, ...]) -> set[str]:
        """Give these classes, and all their ancestors that the repository shows."""
        seen: set[str] = set()
        pending = {class_name(base) for base in bases}
        while pending:
            seen.add(base := pending.pop())
            pending |= self._classes[0].get(base, set()) - seen
        return seen

    def usual_type(self, name: str, path: str, agreement: float) -> str:
        """Give the type that a share of the nearest docs agree on for a name."""
        rows = self._database.rows(
            "SELECT type, path = ?, folder = (SELECT folder FROM files WHERE path = ?) FROM types"
            " JOIN symbols ON symbols.id = symbol JOIN files ON files.id = file"
            " WHERE types.name = ? AND family = ?",
            path,
            path,
            name,
            self._language.family,
        )
        # A relative import means something else in another folder.
        rows = [row for row in rows if row[2] or not re.search(r"import\(['\"]\.", row[0])]
        for level, needed in ((1, 1), (2, 2), (0, 2)):
            tally = Counter(row[0] for row in rows if row[level])
            if tally.total() >= needed + name.startswith("return "):
                type_, count = tally.most_common(1)[0]
                return str(type_) if count >= agreement * tally.total() else ""
        return ""


def class_name(base: str) -> str:
    return base.partition("[")[0].rpartition(".")[2]


def _kind(form: str, test: bool, private: bool, inherited: bool) -> str:
    if test and form != "module":
        return "test"
    if test:
        return "test module"  # Never asked for, and no evidence about tests or modules.
    if form in ("nested", "callback"):
        return form
    if private:
        return "private"
    return "override" if inherited and form in ("method", "property") else form
