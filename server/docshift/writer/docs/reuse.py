"""Text that related code already has, and that needs no model."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from docshift.comments.doc import Entry
from docshift.syntax.symbols import Symbol
from docshift.workspace.conventions.repo_stats import class_name
from docshift.workspace.index.example import Example

_ABOUT_INHERITANCE = r"abstract|base|child|default|derived|implement|overrid|stub|sub-?class"


def overridden(symbol: Symbol, related: Sequence[Example]) -> Example | None:
    """Find the method that a symbol overrides, unless its doc is about inheritance itself."""
    bases = set(map(class_name, symbol.bases)) if symbol.kind != "constructor" else set()
    return next(
        (
            example
            for example in related
            if (example.origin, example.name, example.kind) == ("repo", symbol.name, symbol.kind)
            if example.owner in bases and len(example.declared) == len(symbol.params)
            if not re.search(
                rf"\b((?i:{_ABOUT_INHERITANCE})|{re.escape(example.owner)})", example.doc.summary
            )
        ),
        None,
    )


def reused_text(
    entry: Entry,
    symbol: Symbol,
    related: Sequence[Example],
    is_reusable: Callable[[Example, str], bool],
) -> str:
    """Give the text that most related docs have for this name and type, if at least two do.

    A text that only one doc has is often about that function alone, as "The node to report" is.
    It is used only if `is_reusable` accepts it.
    """
    declared = next((param.type for param in symbol.params if param.name == entry.name), "")
    candidates = [
        (example, other.text)
        for example in related
        if example.origin == "repo" and example.declared.get(entry.name, "") == declared
        for other in example.doc.params
        if other.name == entry.name and other.text
        if declared or not entry.type or other.type == entry.type
    ]
    texts = Counter(text for _, text in candidates)
    text, count = texts.most_common(1)[0] if texts else ("", 0)
    if count >= 2 and count * 2 > texts.total():
        return text
    reusable = {text for example, text in candidates if is_reusable(example, text)}
    return reusable.pop() if len(reusable) == 1 else ""
