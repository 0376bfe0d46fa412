"""Checks of a sentence against the code that it describes."""

import re

from docshift.analysis.spelling import folded
from docshift.analysis.words import stems

_LINK = r"https?://[^\s<>\"'`]*[^\s<>\"'`.,;:)]"
# A link, a dotted name, or a word with an underscore, a digit or a capital inside it.
_NAME = re.compile(
    rf"{_LINK}|\b[A-Za-z]{{2,}}(?:\.[A-Za-z]{{2,}}\w*)+|\b(?=[A-Za-z_])\w*(?:[_\d]|(?<=[a-z])[A-Z])\w*"
)
_QUOTED = re.compile(r"`+([^`]+)`+|\{@(?:link|code) ([^}]+)\}")
_NUMBER = r"0[xX][\da-fA-F]+|\d+(?:_\d+)*(?:\.\d+)?(?:[eE]-?\d+)?"
_NUMBER_IN_PROSE = re.compile(rf"(?<![\w.])(?:\d{{1,3}}(?:,\d{{3}})+\b|{_NUMBER})")
_STOP_WORDS = (
    "a an and for function get given is it its method of return s that the this to whether"
)
_ALWAYS_KNOWN = """
true false none null nil undefined self this 0 1 javascript typescript nan ipv4 ipv6 utf8 oauth
"""


class Tokens:
    """The names, numbers and links of a text. It has `300` and `max_size`, but not `30`."""

    def __init__(self, text: str) -> None:
        names = re.findall(r"\w+", f"{text} {_ALWAYS_KNOWN}")
        self._text = text
        self._names = set(map(folded, names))
        # `UTF8` and `Base64` are parts of `decodeUTF8` and `toBase64String`.
        self._names |= set(map(folded, re.findall(r"(?:[A-Z]+|[A-Z]?[a-z]+)-?\d+", text)))
        self._numbers = set(map(_value, re.findall(_NUMBER, f"{text} 0 1")))

    def __contains__(self, token: str) -> bool:
        if "://" in token:
            return token in self._text
        if re.fullmatch(_NUMBER, plain := token.replace(",", "")):
            return _value(plain) in self._numbers
        if re.fullmatch(r"[1-5]xx", token):  # a class of HTTP statuses
            return int(token[0]) * 100 in self._numbers
        parts = map(folded, token.split("."))
        return all({part, part.removesuffix("s")} & self._names for part in parts if part)


def _value(number: str) -> float:
    is_hexadecimal = number[:2].lower() == "0x"
    return int(number, 16) if is_hexadecimal else float(number)


def mentioned_names(text: str) -> list[tuple[str, int]]:
    """List the identifiers and links of a sentence with their offsets, in order."""
    found = {name.start(): name[0] for name in _NAME.finditer(text)}
    for span in _QUOTED.finditer(text):
        for name in re.finditer(r"(?<![\w.\\])[^\W\d]\w*", span[1] or span[2]):
            found.setdefault(span.start(1 if span[1] else 2) + name.start(), name[0])
    return [(name, start) for start, name in sorted(found.items())]


def mentioned_numbers(text: str) -> list[tuple[str, int]]:
    """List the numbers of a sentence with their offsets, but not those in links."""
    plain = re.sub(_LINK, lambda link: " " * len(link[0]), text)
    return [(number[0], number.start()) for number in _NUMBER_IN_PROSE.finditer(plain)]


def is_like_itself(text: str, name: str) -> bool:
    """Whether the doc of `f` says "like `f`", as one copied from a variant of `f` would."""
    return bool(
        re.search(rf"\b(?i:like|as|for|version of) [:\w]*`+[\w.~]*\b{re.escape(name)}`", text)
    )


def only_restates(text: str, name: str) -> bool:
    """Whether a text has only the words of a name, and stop words."""
    return not stems(text) - stems(name) - stems(_STOP_WORDS)
