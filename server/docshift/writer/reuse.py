"""Descriptions of a parameter that related code already agrees on."""

from collections import Counter
from collections.abc import Sequence

from docshift.comments.doc import Entry
from docshift.syntax.symbols import Symbol
from docshift.workspace.example import Example


def reused_text(entry: Entry, symbol: Symbol, related: Sequence[Example]) -> str:
    """Give the text that most related docs have for this name and type, if at least two do.

    One doc's text is often about that function alone, as in "The node to report".
    """
    declared = next((param.type for param in symbol.params if param.name == entry.name), "")
    texts = Counter(
        other.text
        for example in related
        if example.origin == "repo" and example.declared.get(entry.name, "") == declared
        for other in example.doc.params
        if other.name == entry.name and other.text
        if declared or not entry.type or other.type == entry.type
    )
    text, count = texts.most_common(1)[0] if texts else ("", 0)
    return text if count >= 2 and count * 2 > texts.total() else ""
