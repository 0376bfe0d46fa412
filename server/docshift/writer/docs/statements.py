"""Sentences about how a function ends, built from its facts so that they need no model.

Each function gives an empty string, or no sentence, where nothing can be said safely.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from docshift.analysis.circumstances import sometimes, when
from docshift.analysis.english.phrases import joined, length
from docshift.analysis.facts import Exit, Facts
from docshift.analysis.guards import idle_clauses
from docshift.syntax.language import Language
from docshift.syntax.symbols import Symbol
from docshift.writer.docs.effects import effects

_ANY_EXCEPTION = ("Exception", "BaseException", "Throwable")  # Naming these tells nothing.
_NOT_FLUENT = re.compile(r"(?i)__|get|to|as|clone|copy|iterator|unwrap")
_BOOLEANS = ("true", "false", "boolean")
_EMPTIES = {
    r"""["'`]{2}|[sS]tring\.Empty""": "an empty string",
    r"Optional\w*\.empty\(\)": "an empty Optional",
    r"(list|Collections\.emptyList|List\.of|new (Array|Linked)List<\w*>)\(\)": "an empty list",
    r"set\(\)|Collections\.emptySet\(\)|Set\.of\(\)|new HashSet<\w*>\(\)": "an empty set",
    r"Collections\.emptyMap\(\)|Map\.of\(\)|new HashMap<\w*>\(\)": "an empty map",
}


def raise_sites(type_name: str, facts: Facts) -> list[Exit]:
    name = _last_name(type_name)
    return [e for e in facts.exits if e.kind == "raise" and _last_name(e.value) == name]


def raised_when(type_name: str, facts: Facts) -> str:
    """Give the text of a raises entry, such as "If `size` is negative."."""
    sites = raise_sites(type_name, facts)
    if len(facts.exits) == 1 and sites and not sites[0].conditions:
        return "Unless a subclass overrides it." if facts.abstract else "Always."
    said = when(sites, facts)
    return said and f"If {said}."


def returned(facts: Facts, symbol: Symbol, language: Language) -> str:
    """Give the whole text of a returns entry, where the code settles it."""
    returns = _returns(facts)
    shapes = {each.shape for each in returns}
    if not returns or symbol.yields or facts.abstract or symbol.wrapped:
        return ""
    if shapes == {"self"}:
        return "This instance, for chaining." if _is_fluent(facts, symbol) else "This instance."
    if shapes in ({"true"}, {"false"}):
        # A base class's constant is only a default, which its doc should not promise.
        return f"Always {returns[0].value}." if len(facts.exits) == 1 and symbol.bases else ""
    # A handler may overrule a test, and a write may make it read as the state after the call.
    if facts.changes or any(c.kind == "catch" for each in returns for c in each.conditions):
        return ""
    if _calls_own_method_first(facts):
        return ""
    if not all(each.shape in ("true", "false") or each.clause for each in returns):
        return ""
    if not shapes <= set(_BOOLEANS) and "bool" not in symbol.return_type.lower():
        return ""
    said = when([each for each in returns if each.shape != "false"], facts, exact=True)
    is_circular = re.fullmatch(r"`[^`]+` (is|returns) true", said)
    return f"True if {said}." if said and not is_circular else ""


def special_result(facts: Facts, symbol: Symbol, language: Language) -> str:
    """Give a tail for a returns entry, such as "or None if the user is not found"."""
    for result, sites in _special_results(facts, symbol, language).items():
        if said := when(sites, facts) or _after_search(sites, facts):
            return f"or {result} if {said}"
    return ""


def remarks(
    facts: Facts, symbol: Symbol, language: Language, covered: Collection[str] = ()
) -> list[str]:
    """List sentences that may follow the summary, the most useful first.

    They leave out what the sections in `covered`, "returns" and "raises", will say.
    """
    if facts.abstract or symbol.kind in ("class", "namespace", "module"):
        return []
    said = list(_responses(facts, "raises" in covered))
    if symbol.void and (idle := joined(idle_clauses(symbol, language)[:2], "or")):
        said += [f"Does nothing if {idle}."] * (length(idle) <= 18)
    if "returns" not in covered:
        for result, sites in _special_results(facts, symbol, language).items():
            if clause := sometimes(sites, facts) or _after_search(sites, facts):
                said.append(f"Returns {result} if {clause}.")
        said += _errors(facts)
        if _is_fluent(facts, symbol):
            said.append("Returns the same instance, for chaining.")
    if "raises" not in covered:
        said += _raises(facts, language)
    return [*said, *effects(facts, symbol)]


def _is_fluent(facts: Facts, symbol: Symbol) -> bool:
    """Whether a method returns its own instance so that calls can be chained."""
    shapes = {each.shape for each in _returns(facts)}
    return shapes == {"self"} and not _NOT_FLUENT.match(symbol.name)


def _last_name(type_name: str) -> str:
    return re.split(r"[.:\\]", type_name)[-1]


def _returns(facts: Facts) -> list[Exit]:
    return [each for each in facts.exits if each.kind == "return"]


def _calls_own_method_first(facts: Facts) -> bool:
    """Whether a call outside the tests may change the fields that they read."""
    tests = [each.value for each in facts.exits]
    tested = " ".join(tests + [c.code for each in facts.exits for c in each.conditions])
    own = (call for call in facts.calls if call.receiver in ("", "self", "this", "$this"))
    return any(call.name not in tested for call in own)


def _special_results(facts: Facts, symbol: Symbol, language: Language) -> dict[str, list[Exit]]:
    """Group the exits that give a stand-in such as None or -1, if others give a real result."""
    groups: dict[str, list[Exit]] = defaultdict(list)
    for each in _returns(facts):
        groups[_stand_in(each, symbol, language)].append(each)
    real = [each for each in groups.pop("", []) if each.shape != "error"]
    return groups if real and not symbol.yields and not symbol.void else {}


def _stand_in(exit_: Exit, symbol: Symbol, language: Language) -> str:
    value, wording = exit_.value, language.wording
    if exit_.shape == "none" and "," not in value and symbol.return_type != "error":
        # In JavaScript and Ruby, a function that is called for its effect often returns by chance.
        is_meant = symbol.return_type or not (wording.no_value or language.results.implicit_return)
        return value or ((wording.no_value or wording.null) if is_meant else "")
    if value == "-1":
        return value
    if value in ("[]", "{}"):
        return f"an empty {wording.literals[value == '{}']}"
    return next((name for code, name in _EMPTIES.items() if re.fullmatch(code, value)), "")


def _after_search(sites: list[Exit], facts: Facts) -> str:
    """Give the clause for a last exit that follows a loop which returns its first match."""
    *others, last = _returns(facts)
    kinds = {tuple(each.kind for each in other.conditions) for other in others}
    is_search = kinds == {("loop", "test")} and sites == [last] and not last.conditions
    may_fail = any(
        re.match(r"(?i)_?(fail|abort|exit|die|throw|raise)", c.name) for c in facts.calls
    )
    return "there is no match" if is_search and not may_fail else ""


def _responses(facts: Facts, raises_are_covered: bool) -> Iterator[str]:
    by_status: dict[int, list[Exit]] = defaultdict(list)
    for each in facts.exits:
        if each.status and not (raises_are_covered and each.kind == "raise"):
            by_status[each.status].append(each)
    for status, sites in by_status.items():
        if status >= 400 and (said := sometimes(sites, facts)):
            yield f"Responds with {status} if {said}."
    successes = [status for status in by_status if status < 400]
    others = [each for each in _returns(facts) if each.value and not each.status]
    if len(successes) == 1 and 200 < successes[0] < 300 and not others:
        yield f"Responds with {successes[0]} on success."


def _errors(facts: Facts) -> list[str]:
    """Say when an error is returned. That a callee's is passed on goes without saying."""
    errors = [each for each in _returns(facts) if each.shape == "error"]
    own = [e for e in errors if e.conditions and not e.conditions[-1].clause.endswith(" fails")]
    said = sometimes(own, facts)
    return [f"Returns an error if {said}."] if said else []


def _raises(facts: Facts, language: Language) -> Iterator[str]:
    by_type: dict[str, list[Exit]] = defaultdict(list)
    for each in facts.exits:
        if each.kind == "raise" and not each.status:
            by_type[each.value].append(each)
    verb = f"{language.wording.raise_verb.capitalize()}s"
    for name, sites in by_type.items():
        is_class = re.fullmatch(r"[\w.:\\]+", name) and _last_name(name)[:1].isupper()
        what = "" if name == "panic" else " an error" if name == "Error" else f" `{name}`"
        if (
            (is_class or not what)
            and name not in _ANY_EXCEPTION
            and (said := sometimes(sites, facts))
        ):
            yield f"{verb}{what} if {said}."
