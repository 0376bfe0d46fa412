"""Judge the model's text before any of it is used."""

import re

from docshift.analysis.words import stems

# Code names, numbers and links: what is plainly false if it comes from elsewhere.
_LITERAL = re.compile(
    r"https?://\S+|\b[A-Za-z]{2,}(?:\.[A-Za-z]{2,}\w*)+|\b\w*(?:[_\d]|(?<=[a-z])[A-Z])\w*(?<!\b[01])"
)
_QUOTED = re.compile(r"`+([^`]+)`+|\{@link ([^}]+)\}")
_FILLER = "a an and for function get given is it its method of return s that the this to whether"
_ALWAYS_KNOWN = frozenset(["true", "false", "none", "null", "undefined", "self", "this"])


def unknown_names(text: str, source: str) -> list[str]:
    """List the names, numbers and links in a text that the source file lacks."""
    quoted = " ".join(a or b for a, b in _QUOTED.findall(text))
    names = [*_LITERAL.findall(text), *re.findall(r"\w+", quoted)]
    return [
        name
        for name in names
        if name.lower() not in _ALWAYS_KNOWN and name.removesuffix("s") not in source
    ]


def is_like_itself(text: str, name: str) -> bool:
    """Whether a text likens a function to itself, as one copied from its variant does."""
    return bool(
        re.search(rf"\b(?i:like|as|for|version of) [:\w]*`+[\w.~]*\b{re.escape(name)}`", text)
    )


def only_restates(text: str, name: str) -> bool:
    """Whether a text has nothing but the words of a name, and those that hold a sentence up."""
    return not stems(text) - stems(name) - stems(_FILLER)
