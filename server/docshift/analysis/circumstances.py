"""Say when a function takes some of its exits, from the conditions around and before them."""

import re
from collections.abc import Sequence
from itertools import takewhile

from docshift.analysis.english.phrases import joined, length
from docshift.analysis.facts import Condition, Exit, Facts

_MAX_SITES = 3
_MAX_EXITS = 40  # Each exit is compared with those before it.
_MAX_WORDS = 26
_ABSENCE = re.compile(r"(?<! not) (None|null|nil|undefined|empty|not set|not found)$|^no ")


def when(sites: Sequence[Exit], facts: Facts, exact: bool = False) -> str:
    """Give one clause that covers all the sites, or nothing if any of them has no plain clause.

    An earlier guard that fails takes precedence without being mentioned. So does one that gives
    nothing for a missing value, unless the clause must be `exact`. Any other is ruled out in words.
    """
    clauses = list(dict.fromkeys(_when_at(site, sites, facts, exact) for site in sites))
    said = joined(clauses, "or")
    return said if len(clauses) <= _MAX_SITES and length(said) <= _MAX_WORDS else ""


def sometimes(sites: Sequence[Exit], facts: Facts) -> str:
    """Give a clause for as many of the sites as can be put plainly and briefly."""
    said: list[str] = []
    for site in sites:
        more = list(dict.fromkeys([*said, _when_at(site, sites, facts, False)]))
        if more[-1] and len(more) <= _MAX_SITES and length(joined(more, "or")) <= _MAX_WORDS:
            said = more
    return joined(said, "or")


def _when_at(site: Exit, sites: Sequence[Exit], facts: Facts, exact: bool) -> str:
    if len(facts.exits) > _MAX_EXITS:
        return ""
    needed, escapes, failures = list(site.conditions), list[str](), list[str]()
    for earlier in takewhile(lambda each: each is not site, facts.exits):
        shared = _shared(earlier.conditions, site.conditions)
        theirs, ours = earlier.conditions[shared:], site.conditions[shared:]
        is_same = any(earlier is each for each in sites) and not (exact and earlier.clause)
        is_failure = earlier.kind == "raise" or earlier.status >= 400 or earlier.shape == "error"
        gives_up = not exact and _gives_up(earlier)
        if theirs and ours and _are_branches(theirs[0], ours[0]):
            # "If a, or if not a and b" is "if a or b".
            if len(theirs) == 1 and len(ours) > 1 and (is_same or is_failure) and ours[0] in needed:
                needed.remove(ours[0])
            continue
        is_guarded = ours and ours[0].kind == "catch" and not theirs
        is_no_exit = earlier.kind == "yield" or _only_ends_response(earlier, facts)
        if is_same or is_guarded or is_no_exit or (ours and (is_failure or gives_up)):
            continue
        escape = joined((each.opposite for each in theirs), "or")
        (failures if is_failure and not needed else escapes).append(escape)
    own = [site.clause] if exact and site.clause else []
    caught = [each.clause for each in needed if each.kind == "catch"]
    clauses = [*caught, *escapes, *(each.clause for each in needed), *own]
    return joined(clauses or failures, "and")


def _gives_up(exit_: Exit) -> bool:
    """Whether an exit gives nothing because something is missing, as in `if not items: return`."""
    is_nothing = exit_.shape in ("none", "empty", "false") or not exit_.value
    return is_nothing and any(_ABSENCE.search(each.clause) for each in exit_.conditions[-1:])


def _shared(first: Sequence[Condition], second: Sequence[Condition]) -> int:
    differences = (
        n for n, pair in enumerate(zip(first, second, strict=False)) if len(set(pair)) > 1
    )
    return next(differences, min(len(first), len(second)))


def _are_branches(first: Condition, second: Condition) -> bool:
    """Whether two conditions are the `if` and the `else` of one test."""
    return first.kind == second.kind == "test" and first.code == second.code


def _only_ends_response(exit_: Exit, facts: Facts) -> bool:
    """Whether it is the `return` of a response or after one. The response stands for both."""
    return exit_.kind == "return" and any(
        each.kind == "respond" and each.conditions == exit_.conditions for each in facts.exits
    )
