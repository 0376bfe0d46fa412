"""Match the parameters that a doc lists with those that its function has."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher, get_close_matches
from itertools import chain

from tree_sitter import Node

from docshift.analysis import types
from docshift.analysis.spelling import folded
from docshift.comments.doc import Doc, Entry, entry_name
from docshift.syntax.language import Language
from docshift.syntax.nodes import text
from docshift.syntax.signature import Signature
from docshift.syntax.symbols import Param, Symbol

_NAME = re.compile(r"[\w$]+(\.[\w$]+)?")
_RECEIVERS = ("self", "cls", "this", "None")
_PROSE = re.compile(r"A|[A-Z][a-z]+|the|an")  # as in `@param {number} The width`
_BLOCK = re.compile(r"(?i)\b(block|blk|proc)\b")
_MOST_COMPARISONS = 2500  # of an entry's name with a parameter's, for likeness


@dataclass
class Match:
    expected: list[Param]  # named as a doc would name them, in order
    pairs: list[tuple[Param, Entry]] = field(default_factory=list)  # in the doc's order
    # What matching by name leaves over on each side. Not all of it is wrong.
    strays: list[str] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)
    # What is wrong with the doc.
    renamed: dict[str, str] = field(default_factory=dict)  # a guess at each new name's old one
    # Old names that were paired by place alone, where more parameters came or went than these.
    arbitrary: set[str] = field(default_factory=set)
    extra: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    missing_variadic: list[str] = field(default_factory=list)

    @property
    def is_selective(self) -> bool:
        """Whether the doc picks a few parameters out of many, which no small change explains."""
        return len(self.missing) > max(len(self.pairs), 3)

    @property
    def has_variadic(self) -> bool:
        return any(param.prefix for param in self.expected)

    def in_order(self, apart: set[int]) -> bool:
        """The places of `*args`, of an object's keys and of entries on lines `apart` are free."""
        place = {param.name: number for number, param in enumerate(self.expected)}
        listed = (param for param, entry in self.pairs if entry.lines.start not in apart)
        places = [place[p.name] for p in listed if not p.prefix and "." not in p.name]
        return places == sorted(places)


def match_params(symbol: Symbol, doc: Doc, said: str, language: Language, stub: bool) -> Match:
    entries = [
        entry if (name := entry_name(entry)) == entry.name else replace(entry, name=name)
        for entry in doc.params
        if not entry.name.startswith("<")
        if entry.name not in _RECEIVERS or entry.name in symbol.param_names
    ]
    signature = language.signature(symbol)
    found = Match(list(_expected(signature, entries)))
    by_name = {param.name.strip("_") or param.name: param for param in found.expected}
    by_name |= {param.name: param for param in found.expected}
    by_name = {p.name.rpartition(".")[2]: p for p in found.expected} | by_name
    patterns = {param.name for param in found.expected if param.children}
    entries = [e for e in entries if "." not in e.name or e.name.partition(".")[0] in patterns]

    def named(entry: Entry) -> Param | None:
        # The last is for an entry that has its name and its type the wrong way round.
        spellings = entry.name, entry.name.strip("_"), entry.type
        return next(filter(None, map(by_name.get, spellings)), None)

    # Then the whole doc may be about the function that this one returns.
    of_result = len(entries) > 1 and not any(map(named, entries)) and _makes_a_function(symbol)
    if not all(map(named, entries)):
        others = _other_true_names(symbol)
        if signature.uses_unnamed_block():
            others |= {
                entry.name for entry in entries if _BLOCK.search(f"{entry.name} {entry.type}")
            }
        entries = [entry for entry in entries if named(entry) or entry.name not in others]
    matched = list(map(named, entries))
    listed = {param.name for param in matched if param}
    found.strays = [entry.name for entry, param in zip(entries, matched, strict=True) if not param]
    found.unlisted = [param.name for param in found.expected if param.name not in listed]
    if of_result:
        return found
    if found.strays:
        open_ended = signature.takes_unnamed_arguments({entry.name for entry in entries})
        _match_strays(found, entries, matched, said, open_ended)
        excused = _may_be_absent(signature, found.extra, said, stub)
        found.extra = [name for name in found.extra if name not in excused]

    found.pairs = [(param, entry) for param, entry in zip(matched, entries, strict=True) if param]
    covered = {entry.name.partition(".")[0] for entry in entries} | signature.omissible_params()
    covered |= {param.name for param, _ in found.pairs}
    for param in (each for each in found.expected if each.name not in covered):
        if not param.name.startswith("_") and not _is_listed(param, said):
            found.missing += [param.name] * (not param.prefix)
            found.missing_variadic += [param.name] * bool(param.prefix)
    return found


def _match_strays(
    found: Match, entries: list[Entry], matched: list[Param | None], said: str, open_ended: bool
) -> None:
    """Give each entry without a parameter one that is spelt alike, or else that has its place."""
    unlisted = set(found.unlisted)
    free = {param.name: param for param in found.expected if param.name in unlisted}
    respelt = {folded(name): name for name in free}
    few = len(found.strays) * len(free) <= _MOST_COMPARISONS
    for number, entry in enumerate(entries):
        if matched[number]:
            continue
        near = [name for name in [respelt.get(folded(entry.name))] if name and name in free]
        if near := near or (get_close_matches(entry.name, free, 1, 0.75) if few else []):
            matched[number] = alike = free.pop(near[0])
            if not alike.prefix:
                found.renamed[alike.name] = entry.name

    ours = [param.name if param else f"?{n}" for n, param in enumerate(matched)]
    steps = SequenceMatcher(None, ours, [p.name for p in found.expected], False).get_opcodes()
    for _, start, end, first, last in steps:
        there = [p for p in found.expected[first:last] if p.name in free]
        there = [p for p in there if p.prefix or not _has_entry(p, said)]
        for number in (n for n in range(start, end) if not matched[n]):
            entry, one_for_one = entries[number], end - start == last - first
            param = next((p for p in there if _may_be(entry, p, one_for_one)), None)
            unnamed = not _NAME.fullmatch(entry.name) or _PROSE.fullmatch(entry.name)
            if param and (unnamed or param.prefix):
                matched[number] = param
            elif param and not open_ended and ("." in param.name) == ("." in entry.name):
                matched[number], found.renamed[param.name] = param, entry.name
                if not one_for_one:
                    found.arbitrary.add(entry.name)
            elif not (unnamed or open_ended):
                found.extra.append(entry.name)
            if param and matched[number]:
                there.remove(param)


def _other_true_names(symbol: Symbol) -> set[str]:
    """Name a record's other fields, and the parameters of the function that a function returns."""
    if symbol.record:
        return {attribute.name for attribute in symbol.attributes}
    names, pending = set(), [symbol.node] if _makes_a_function(symbol) else []
    while pending:
        children = pending.pop().named_children
        pending += children
        for inner in filter(None, map(_parameter_list, children)):
            names |= set(re.findall(r"[\w$]+", text(inner)))
    return names


def _may_be_absent(signature: Signature, extra: list[str], said: str, stub: bool) -> set[str]:
    """Give the names that a doc may list although the signature lacks them."""
    symbol = signature.symbol
    hook = signature.methods_may_drop_params and symbol.kind != "function"
    hook &= stub or symbol.overrides or "@abstract" in said
    if hook or symbol.wrapped or symbol.function.wrapped:
        return set(extra)
    commented = re.findall(r"[\w$]+", " ".join(re.findall(r"/\*.*?\*/", signature.source, re.S)))
    return {*commented, *(attribute.name for attribute in symbol.attributes)}


def _may_be(entry: Entry, param: Param, one_for_one: bool) -> bool:
    """Where as many parameters came as went, only a plain clash of types rules out a rename."""
    if one_for_one or not (entry.type and param.type):
        return not types.contradicts(entry.type, param.type)
    return not set(types.names_in(entry.type)).isdisjoint(types.names_in(param.type))


def _expected(signature: Signature, entries: list[Entry]) -> Iterator[Param]:
    """A pattern has no name, so it goes by the doc's. Its keys count if the doc lists any."""
    symbol, names = signature.symbol, [entry.name for entry in entries]
    tops = [name for name in names if "." not in name]
    spare = [name for name in tops if name not in symbol.param_names]
    patterns = [param for param in symbol.params if signature.is_pattern(param)]
    plain = {param.name for param in symbol.params if param not in patterns} if patterns else ()
    for number, param in enumerate(symbol.params):
        if param not in patterns:
            yield param
            continue
        listed_alone = [k for k in param.children if k.name in names and k.name not in plain]
        if listed_alone and not spare:
            yield from param.children
            continue
        likely = [name for name in spare for k in param.children if f"{name}.{k.name}" in names]
        if len(patterns) == 1:
            likely += [param.name] * (param.name in names)
            likely += [name for name in spare if any(n.startswith(f"{name}.") for n in names)]
        name = next(chain(likely, (n for n in tops[number:] if n in spare), spare), param.name)
        spare = [each for each in spare if each != name]
        yield replace(param, name=name)
        if any(each.startswith(f"{name}.") for each in names):
            yield from (replace(key, name=f"{name}.{key.name}") for key in param.children)
        else:
            yield from listed_alone


def pairing_is_guessed(symbol: Symbol, doc: Doc, language: Language) -> bool:
    """Whether an entry is taken for a destructured parameter that is in another place."""
    tops = [name for entry in doc.params if "." not in (name := entry_name(entry))]
    signature = language.signature(symbol)
    places = {n for n, param in enumerate(symbol.params) if signature.is_pattern(param)}
    spare = {n for n, name in enumerate(tops) if name not in symbol.param_names}
    return bool(places) and not spare <= places


def _parameter_list(node: Node) -> Node | None:
    return node.child_by_field_name("parameters") or node.child_by_field_name("parameter")


def _makes_a_function(symbol: Symbol) -> bool:
    body = symbol.node.child_by_field_name("body")
    if body is None or symbol.kind == "class":
        return False
    returned = rb"(?m)^\s*(async )?def |return (async )?(function|lambda|fn\b|(\(.*|\w+ ?)=>)"
    return bool(_parameter_list(body) or re.search(returned, body.text or b""))


def _is_listed(param: Param, said: str) -> bool:
    """Whether the doc tells of it after all, if only in its prose."""
    if param.name not in said:
        return False
    name = re.escape(param.name)
    mention = rf"\b{name}\b" if param.prefix else rf'`{name}`|"{name}" ?/>'
    return bool(re.search(mention, said)) or _has_entry(param, said)


def _has_entry(param: Param, said: str) -> bool:
    """Whether it has one under a heading or a tag that is not read as the parameters'."""
    if param.name not in said:
        return False
    name = re.escape(param.name)
    headed = rf"^[ \t*`\\-]*(\w+[,/] ?)*{name}`*([,/] ?\w+)*\s*[:(]"
    field = rf":(?!type)\w+ ([^:\n]* )?{name}:"
    tag = rf"@(?!param\s|return|throw)[\w-]+ +([{{\[].*[}}\]] +)?\[?{name}\b"
    return bool(re.search(f"(?m){headed}|{field}|{tag}", said))
