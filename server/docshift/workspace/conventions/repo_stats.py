"""A repository's statistics: its docs' votes, the kinds that it documents, and its types."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from typing import Any, NamedTuple

from docshift.comments.convention.peers import LINE_KEY, Votes
from docshift.syntax.language import Language
from docshift.syntax.symbols import Symbol
from docshift.workspace.discovery.scan import is_test_path
from docshift.workspace.index import queries
from docshift.workspace.index.store import Index

_ORDINARY = ("function", "method", "class")
_BY_DEFAULT = (*_ORDINARY, "member")
_RELATIVE_IMPORT = re.compile(r"import\(['\"]\.")
_EVIDENCE = 5  # With fewer symbols of a kind than this, the default applies.
_AGREEMENT = 0.8  # of the nearest docs that give a name a type must give it the same one


class Counted(NamedTuple):
    path: str
    kind: str
    by_a_person: bool
    documented: bool


class RepoStats:
    """The statistics of one language, valid until the index changes."""

    def __init__(self, index: Index, language: Language) -> None:
        self._index = index
        self._language = language

    def votes(self, folder: str | None = None) -> Votes:
        """Give the votes of one folder, or of the whole repository."""
        return self._votes.get(folder, {})

    @cached_property
    def _votes(self) -> dict[str | None, dict[str, Counter[Any]]]:
        totals: dict[str | None, dict[str, Counter[Any]]] = defaultdict(
            lambda: defaultdict(Counter)
        )
        for folder, test, votes in queries.votes_of_files(self._index, self._language.name):
            for vote_key, counts in votes.items():
                for value, count in () if vote_key.startswith(LINE_KEY) else counts:
                    totals[folder][vote_key][value] += count
                    if not test:
                        totals[None][vote_key][value] += count
        return totals

    def kind(self, path: str, symbol: Symbol) -> str:
        """Say which of `config.KINDS` a symbol is, given its file and its ancestors."""
        inherited = symbol.overrides or self.inherits(symbol.name, symbol.bases)
        return _kind(symbol.kind, is_test_path(path), symbol.private, inherited)

    @cached_property
    def documented_kinds(self) -> frozenset[str]:
        """The kinds that are documented often enough, compared with the best ordinary kind."""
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
        for row in self._symbols:
            inherited = row.overrides or self.inherits(row.name, tuple(row.bases.splitlines()))
            kind = _kind(row.kind, row.in_test, row.private, inherited)
            counted.append(Counted(row.path, kind, bool(row.by_a_person), bool(row.documented)))
        return counted

    @cached_property
    def _symbols(self) -> list[queries.SymbolRow]:
        return queries.symbols(self._index, self._language.family)

    @cached_property
    def _classes(self) -> tuple[dict[str, set[str]], set[tuple[str, str]]]:
        """Each class's bases, and every pair of a class and a method of its own."""
        parents: dict[str, set[str]] = defaultdict(set)
        for row in self._symbols:
            if row.kind == "class":
                parents[row.name].update(map(class_name, row.bases.splitlines()))
        return parents, {(row.owner, row.name) for row in self._symbols if row.owner}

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

    def usual_type(self, name: str, path: str) -> str:
        """Give the type that the nearest docs agree on for a name, if they do."""
        uses = queries.type_uses(self._index, name, path, self._language.family)
        # A relative import means something else in another folder.
        uses = [use for use in uses if use.same_folder or not _RELATIVE_IMPORT.search(use.type)]
        everywhere = Counter(use.type for use in uses)
        for near, needed, agreement in (
            ([use for use in uses if use.same_file], 1, _AGREEMENT),
            ([use for use in uses if use.same_folder], 2, _AGREEMENT),
            (uses, 3, 1.0),
        ):
            if len(near) >= needed:
                type_, count = Counter(use.type for use in near).most_common(1)[0]
                # One doc is enough only if most of the repository's agree with it.
                backed = count > 1 or 2 * everywhere[type_] > len(uses)
                return type_ if backed and count >= agreement * len(near) else ""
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
