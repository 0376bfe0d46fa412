"""Split identifiers and prose into words, and stem them."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")
_NOISE = """
and as async await class const def else export false for from function if in is let new none not
null of or return self the this true undefined var
"""
_STOP = frozenset(_NOISE.split())


def words(text: str) -> list[str]:
    """Split `parseHTTPDate` or `parse_http_date` into `parse`, `http` and `date`."""
    return " ".join(_WORD.findall(text)).lower().split()


def code_terms(code: str) -> list[str]:
    return [word for word in words(code) if len(word) > 1 and word not in _STOP]


def stems(text: str) -> set[str]:
    return {re.sub(r"(?<=...)(ing|ed|es|s|e)$", "", word)[:6] for word in words(text)}
