"""Text that related code already has, and that needs no model."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from docshift.comments.doc import Entry
from docshift.syntax.symbols import Symbol
from docshift.workspace.conventions.repo_stats import class_name
from docshift.workspace.index.example import Example

_FOR_HEIRS = r"abstract|base|child|default|derived|implement|overrid|stub|sub-?class"


def overridden(symbol: Symbol, related: Sequence[Example]) -> Example | None:
    """Find the method that a symbol overrides, unless its doc is about the parent or its heirs."""
    bases = set(map(class_name, symbol.bases)) if symbol.kind != "constructor" else set()
    return next(
        (
            example
            for example in related
            if (example.origin, example.name, example.kind) == ("repo", symbol.name, symbol.kind)
            if example.owner in bases and len(example.declared) == len(symbol.params)
            if not re.search(
                rf"\b((?i:{_FOR_HEIRS})|{re.escape(example.owner)})", example.doc.summary
            )
        ),
        None,
    )


def reused_text(
    entry: Entry, symbol: Symbol, related: Sequence[Example], suits: Callable[[Example, str], bool]
) -> str:
    """Give the text that most related docs have for this name and type, if at least two do.

    One doc's text is often about that function alone, as in "The node to report", so it must suit.
    """
    declared = next((param.type for param in symbol.params if param.name == entry.name), "")
    offers = [
        (example, other.text)
        for example in related
        if example.origin == "repo" and example.declared.get(entry.name, "") == declared
        for other in example.doc.params
        if other.name == entry.name and other.text
        if declared or not entry.type or other.type == entry.type
    ]
    texts = Counter(text for _, text in offers)
    text, count = texts.most_common(1)[0] if texts else ("", 0)
    if count >= 2 and count * 2 > texts.total():
        return text
    suited = {text for example, text in offers if suits(example, text)}
    return suited.pop() if len(suited) == 1 else ""
