"""Judge the model's text before any of it is used."""

import re
from collections.abc import Sequence

from docshift.comments.prose import first_sentence
from docshift.config import SECTIONS
from docshift.models.interface import ONE_SENTENCE
from docshift.syntax.symbols import Symbol
from docshift.workspace.example import Example
from docshift.workspace.terms import words

# Code names, numbers and links: what is plainly false if it comes from elsewhere.
_LITERAL = re.compile(
    r"https?://\S+|\b[A-Za-z]{2,}(?:\.[A-Za-z]{2,}\w*)+|\b\w+(?:_\w+|(?<=[a-z])[A-Z]\w*)\b|\b\d{2,}\b"
)
_QUOTED = re.compile(r"`+([^`]+)`+|\{@link ([^}]+)\}")
_LOOP = re.compile(r"(\b\w.{2,60}?)(\W+\1\b){2}")
# Words that any doc may use about any code.
_GENERIC = """
a about add all also an and any are as at based be been by call can check class contain convert
create current default determine do does each either else false for from function get given has
have if in indicate instance into is it its list make may method new no none not null number object
of on one only or other otherwise provided represent return set should specified string that the
their them then there these this those to true use used using value was when where whether which
will with within would
"""
_ALWAYS_KNOWN = frozenset(["true", "false", "none", "null", "undefined", "self", "this"])


def clean(raw: str) -> str:
    """Give the one sentence worth keeping from a slot's text, or nothing."""
    text = first_sentence(raw.strip().partition("\n")[0])
    if not re.search(ONE_SENTENCE, raw) and not text.endswith(
        "."
    ):  # It was cut off: keep whole clauses.
        text = re.split(r",| \(| -", text)[0] if re.search(r",| \(| -", text) else ""
    text = re.sub(r":$", ".", re.sub(r"^([-*#:>]+ +)+", "", text))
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


def lenders(text: str, symbol: Symbol, context: str, examples: Sequence[Example]) -> list[Example]:
    """List the examples whose own subject the text took over: "Stops" on `seek`, from `stop`.

    The sign is a word of the example's summary that is nowhere in `context`, the code being
    documented. One such word is enough if the example's code has it, and otherwise it takes two.
    A namesake's doc is usually right as it stands, except for the class that it names.
    """
    foreign = _foreign(text, context)

    def lent(example: Example) -> bool:
        taken = foreign & _stems(example.doc.summary)
        if example.name == symbol.name:
            return bool(taken & _stems(example.owner))
        return len(taken) > 1 or bool(taken & _stems(f"{example.qualified_name} {example.code}"))

    return list(filter(lent, examples))


def is_copied(text: str, context: str, examples: Sequence[Example]) -> bool:
    """Whether an entry repeats one example's, with words that `context` gives no ground for."""
    entries = (e for example in examples for name in SECTIONS for e in example.doc.section(name))
    copies = sum(entry.text == text for entry in entries)
    return copies == 1 and len(_foreign(text, context)) > 1


def _foreign(text: str, context: str) -> set[str]:
    return _stems(text) - _stems(context) - _stems(_GENERIC)


def _stems(text: str) -> set[str]:
    return {re.sub(r"(?<=...)(ing|ed|es|s|e)$", "", word)[:6] for word in words(text)}
