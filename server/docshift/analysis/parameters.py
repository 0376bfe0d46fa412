"""Match the parameters that a doc lists with those that its function has."""

import re
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher, get_close_matches

from docshift.analysis import types
from docshift.analysis.destructuring import expected_params
from docshift.analysis.exemptions import (
    allowed_extra_names,
    has_entry_elsewhere,
    is_mentioned,
    other_valid_names,
    returns_a_function,
)
from docshift.analysis.spelling import folded
from docshift.comments.doc import Doc, Entry, entry_name
from docshift.syntax.language import Language
from docshift.syntax.symbols import Param, Symbol

_NAME = re.compile(r"[\w$]+(\.[\w$]+)?")
_RECEIVERS = ("self", "cls", "this", "None")
_PROSE = re.compile(r"A|[A-Z][a-z]+|the|an")  # as in `@param {number} The width`
_MAX_COMPARISONS = 2500  # between the spellings of entries and of parameters


@dataclass
class ParamMatch:
    expected: list[Param]  # named as a doc would name them, in order
    pairs: list[tuple[Param, Entry]] = field(default_factory=list)  # in the doc's order

    # The names that are left over after matching by name. They are not all mistakes.
    unmatched_entries: list[str] = field(default_factory=list)
    unmatched_params: list[str] = field(default_factory=list)

    # The mistakes among them.
    renamed: dict[str, str] = field(default_factory=dict)  # each new name's likely old name
    # Old names in `renamed` that are weak guesses: paired by position alone, where the number of
    # parameters changed too.
    weak_renames: set[str] = field(default_factory=set)
    extra: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    missing_variadic: list[str] = field(default_factory=list)

    @property
    def is_selective(self) -> bool:
        """Whether the doc lists so few parameters, such as 2 of 6, that it seems deliberate."""
        return len(self.missing) > max(len(self.pairs), 3)

    @property
    def has_variadic(self) -> bool:
        return any(param.prefix for param in self.expected)

    def in_order(self, ignored_lines: set[int]) -> bool:
        """Whether entries follow the signature. `*args` and an object's keys may be anywhere."""
        position = {param.name: number for number, param in enumerate(self.expected)}
        listed = (param for param, entry in self.pairs if entry.lines.start not in ignored_lines)
        positions = [position[p.name] for p in listed if not p.prefix and "." not in p.name]
        return positions == sorted(positions)


def match_params(
    symbol: Symbol, doc: Doc, doc_text: str, language: Language, is_stub: bool
) -> ParamMatch:
    """Pair entries with parameters by name, then by similar spelling, then by position."""
    signature, entries = language.signature(symbol), _param_entries(symbol, doc)
    match = ParamMatch(list(expected_params(signature, entries)))
    by_name = _by_name(match.expected)
    patterns = {param.name for param in match.expected if param.children}
    entries = [e for e in entries if "." not in e.name or e.name.partition(".")[0] in patterns]

    def param_of(entry: Entry) -> Param | None:
        # The last is for an entry that has its name and its type the wrong way round.
        spellings = entry.name, entry.name.strip("_"), entry.type
        return next(filter(None, map(by_name.get, spellings)), None)

    describes_returned_function = (
        len(entries) > 1 and not any(map(param_of, entries)) and returns_a_function(symbol)
    )
    if not all(map(param_of, entries)):
        valid = other_valid_names(signature, entries)
        entries = [entry for entry in entries if param_of(entry) or entry.name not in valid]
    params = list(map(param_of, entries))  # for each entry, its parameter or None
    listed = {param.name for param in params if param}
    match.unmatched_entries = [e.name for e, p in zip(entries, params, strict=True) if not p]
    match.unmatched_params = [param.name for param in match.expected if param.name not in listed]
    if describes_returned_function:
        return match
    if match.unmatched_entries:
        takes_unnamed = signature.takes_unnamed_arguments({entry.name for entry in entries})
        _pair_by_spelling(match, entries, params)
        _pair_by_position(match, entries, params, doc_text, takes_unnamed)
        allowed = allowed_extra_names(signature, match.extra, doc_text, is_stub)
        match.extra = [name for name in match.extra if name not in allowed]

    match.pairs = [(param, entry) for param, entry in zip(params, entries, strict=True) if param]
    covered = {entry.name.partition(".")[0] for entry in entries} | signature.omissible_params()
    covered |= {param.name for param, _ in match.pairs}
    for param in (each for each in match.expected if each.name not in covered):
        if not param.name.startswith("_") and not is_mentioned(param, doc_text):
            (match.missing_variadic if param.prefix else match.missing).append(param.name)
    return match


def _param_entries(symbol: Symbol, doc: Doc) -> list[Entry]:
    """List a doc's parameters under plain names, without type parameters and `self`."""
    return [
        entry if (name := entry_name(entry)) == entry.name else replace(entry, name=name)
        for entry in doc.params
        if not entry.name.startswith("<")
        if entry.name not in _RECEIVERS or entry.name in symbol.param_names
    ]


def _by_name(params: list[Param]) -> dict[str, Param]:
    """A doc may write `size` for `_size` or `options.size`, unless a parameter has that name."""
    return (
        {param.name.rpartition(".")[2]: param for param in params}
        | {param.name.strip("_") or param.name: param for param in params}
        | {param.name: param for param in params}
    )


def _unpaired(match: ParamMatch, params: list[Param | None]) -> dict[str, Param]:
    paired = {param.name for param in params if param}
    return {param.name: param for param in match.expected if param.name not in paired}


def _pair_by_spelling(match: ParamMatch, entries: list[Entry], params: list[Param | None]) -> None:
    """Fill gaps in `params` with the parameters whose names are like their entries' names."""
    unpaired = _unpaired(match, params)
    by_folded_name = {folded(name): name for name in unpaired}
    few = len(match.unmatched_entries) * len(unpaired) <= _MAX_COMPARISONS
    for number, entry in enumerate(entries):
        if params[number]:
            continue
        name = by_folded_name.get(folded(entry.name))
        if few and not (name and name in unpaired):
            name = next(iter(get_close_matches(entry.name, unpaired, n=1, cutoff=0.75)), None)
        if name and name in unpaired:
            params[number] = param = unpaired.pop(name)
            if not param.prefix:
                match.renamed[param.name] = entry.name


def _pair_by_position(
    match: ParamMatch,
    entries: list[Entry],
    params: list[Param | None],
    doc_text: str,
    takes_unnamed: bool,
) -> None:
    """Fill gaps in `params` with the parameters that a diff of the two lists puts in their place.

    An entry that is still left over is extra, unless the function takes unnamed arguments.
    """
    unpaired = _unpaired(match, params)
    documented = [param.name if param else f"?{n}" for n, param in enumerate(params)]
    diff = SequenceMatcher(None, documented, [p.name for p in match.expected], autojunk=False)
    for _, start, end, first, last in diff.get_opcodes():
        same_count = end - start == last - first
        candidates = [
            param
            for param in match.expected[first:last]
            if param.name in unpaired and (param.prefix or not has_entry_elsewhere(param, doc_text))
        ]
        for number in (n for n in range(start, end) if not params[n]):
            entry = entries[number]
            param = next((p for p in candidates if _types_allow_rename(entry, p, same_count)), None)
            nameless = not _NAME.fullmatch(entry.name) or _PROSE.fullmatch(entry.name)
            if param and (nameless or param.prefix):
                params[number] = param
            elif param and not takes_unnamed and ("." in param.name) == ("." in entry.name):
                params[number], match.renamed[param.name] = param, entry.name
                if not same_count:
                    match.weak_renames.add(entry.name)
            elif not (nameless or takes_unnamed):
                match.extra.append(entry.name)
            if param and params[number]:
                candidates.remove(param)


def _types_allow_rename(entry: Entry, param: Param, same_count: bool) -> bool:
    """Types must overlap if the number of parameters changed, and otherwise not contradict."""
    if same_count or not (entry.type and param.type):
        return not types.contradicts(entry.type, param.type)
    return not set(types.names_in(entry.type)).isdisjoint(types.names_in(param.type))
