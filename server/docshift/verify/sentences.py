"""Checks of a sentence against the code that it describes."""

import re

from docshift.analysis.words import stems

# Identifiers, numbers and links. One that the source lacks was copied or invented.
_LITERAL = re.compile(
    r"https?://\S+|\b[A-Za-z]{2,}(?:\.[A-Za-z]{2,}\w*)+|\b\w*(?:[_\d]|(?<=[a-z])[A-Z])\w*(?<!\b[01])"
)
_QUOTED = re.compile(r"`+([^`]+)`+|\{@link ([^}]+)\}")
_STOP_WORDS = (
    "a an and for function get given is it its method of return s that the this to whether"
)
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
    """Whether the doc of `f` says "like `f`", as one copied from a variant of `f` would."""
    return bool(
        re.search(rf"\b(?i:like|as|for|version of) [:\w]*`+[\w.~]*\b{re.escape(name)}`", text)
    )


def only_restates(text: str, name: str) -> bool:
    """Whether a text has only the words of a name, and stop words."""
    return not stems(text) - stems(name) - stems(_STOP_WORDS)
