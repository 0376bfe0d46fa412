"""Where docs disagree on a trait, those of the nearest and most similar symbols decide."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from docshift.config import FUNCTION_SECTIONS
from docshift.syntax.symbols import Symbol

# For each vote key, such as "width" or "params:method", how many docs showed each value.
Votes = Mapping[str, Counter[Any]]

# The yes-or-no traits that one repository often varies from function to function.
VARYING = {
    *FUNCTION_SECTIONS,
    *("param_types", "return_types", "blank_before_sections", "summary_below", "hyphen"),
}
LINE_KEY = "line "  # starts the vote keys that mean something only in their own file
_REACH = 200  # lines, within which a doc is a neighbour
_SIZES = (300, 1000)  # bytes of code, between short, middling and long
_VERB = re.compile(r"[A-Za-z][a-z]*")


def is_component(symbol: Symbol) -> bool:
    """Whether it is a function with a capital that returns markup, as React's components are."""
    capital = symbol.kind == "function" and symbol.name[:1].isupper() and symbol.returns
    return capital and bool(re.search(rb"/>|</[\w.]*>", symbol.node.text or b""))


def likeness_keys(key: str, symbol: Symbol) -> list[str]:
    """List the keys under which symbols like this one vote on a section.

    For parameters, those are the symbols that take the same ones, and for results, those whose
    names start with the same word. For both, they are also the symbols of about the same size.
    """
    section = key.partition(":")[0]
    if section == "params":
        same = ",".join(param.name for param in symbol.params)
    elif section == "returns":
        same = verb[0].lower() if (verb := _VERB.search(symbol.name)) else ""
    else:
        return []
    size = symbol.end - symbol.start
    if symbol.doc and symbol.doc.start >= symbol.start:  # A docstring is not code.
        size -= symbol.doc.end - symbol.doc.start
    return [f"{key}:like:{same}", f"{key}:size:{sum(size > limit for limit in _SIZES)}"]


def line_vote(symbol: Symbol, values: Mapping[str, Any]) -> tuple[str, str]:
    """Give the vote that shows a doc's varying traits to its neighbours: "+params -returns"."""
    marked = (("+" if value else "-") + key for key, value in values.items())
    return f"{LINE_KEY}{symbol.line}", " ".join(marked)


def neighbours(own: Votes, symbol: Symbol, key: str) -> Counter[bool]:
    """Count the nearest doc above a symbol that shows a trait, and the nearest below it."""
    found: Counter[bool] = Counter()
    for step in (-1, 1):
        lines = range(symbol.line + step, symbol.line + step * _REACH, step)
        docs = (doc for line in lines for doc in own.get(f"{LINE_KEY}{line}", ()))
        marks = (mark for doc in docs for mark in doc.split() if mark[1:] == key)
        if mark := next(marks, ""):
            found[mark[0] == "+"] += 1
    return found


def lean(groups: Iterable[Counter[Any] | None]) -> float:
    """Add up how far each group of docs leans to yes. A small group counts for less.

    One doc that says yes adds 1/2, and nine add 9/10. Two for and one against add 1/4.
    """
    return sum((each[True] - each[False]) / (each.total() + 1) for each in groups if each)
