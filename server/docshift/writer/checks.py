"""Judge the model's text before any of it is used."""

import re
from collections.abc import Sequence

from docshift.comments.prose import first_sentence
from docshift.models.interface import is_finished
from docshift.workspace.example import Example
from docshift.workspace.terms import words

# Code names, numbers and links: what is plainly false if it comes from elsewhere.
_LITERAL = re.compile(r"https?://\S+|\b\w+(?:_\w+|(?<=[a-z])[A-Z]\w*)\b|\b\d{2,}\b")
_QUOTED = re.compile(r"`+([^`]+)`+|\{@link ([^}]+)\}")
_LOOP = re.compile(r"(\b\w.{2,60}?)(\W+\1\b){2}")
_ALWAYS_KNOWN = frozenset(["true", "false", "none", "null", "undefined", "self", "this"])


def clean(raw: str) -> str:
    """Give the one sentence worth keeping from a slot's text, or nothing."""
    text = first_sentence(raw.strip().partition("\n")[0])
    if not is_finished(raw) and not text.endswith("."):  # It was cut off: keep whole clauses.
        text = re.split(r",| \(| -", text)[0] if re.search(r",| \(| -", text) else ""
    text = re.sub(r":$", ".", text.lstrip("-*#:> ").strip())
    usable = re.search(r"[^\W\d_]{2}", text) and not text.startswith("```")
    return text if usable and text.count("`") % 2 == 0 and not _LOOP.search(text) else ""


def unknown_names(text: str, source: str) -> list[str]:
    """List the names, numbers and links in a text that the source file lacks."""
    quoted = " ".join(a or b for a, b in _QUOTED.findall(text))
    names = [*_LITERAL.findall(text), *re.findall(r"\w+", quoted)]
    return [
        name
        for name in names
        if name.lower() not in _ALWAYS_KNOWN and name.removesuffix("s") not in source
    ]


def lenders(text: str, context: str, examples: Sequence[Example]) -> list[Example]:
    """List the examples whose own subject the text took over: "Stops" on `seek`, from `stop`.

    Such a word is in the example's name and doc, and nowhere in the code being documented.
    """
    foreign = _stems(text) - _stems(context)
    return [
        example
        for example in examples
        if foreign & _stems(example.qualified_name) & _stems(example.doc.summary)
    ]


_GENERIC = "get set is has to from of for in on a an the and or with check create return make"


def _stems(text: str) -> set[str]:
    stems = {re.sub(r"(?<=...)(ing|ed|es|s|e)$", "", word)[:6] for word in words(text)}
    return stems - {re.sub(r"e$", "", word) for word in _GENERIC.split()}
