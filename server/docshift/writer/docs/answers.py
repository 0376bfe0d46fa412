"""Read a sentence out of what the model wrote in a slot."""

import re
from dataclasses import dataclass

from docshift.comments.prose import first_sentence
from docshift.models.interface import DOUBT, ONE_SENTENCE

_LOOP = re.compile(r"(\b\w.{2,60}?)(\W+\1\b){2}")
_MARKED_WORD = re.compile(rf"(?:{DOUBT}+ ?)?\w(?:{DOUBT}*\w)*")


@dataclass(frozen=True)
class Answer:
    text: str
    doubted: frozenset[str] = frozenset()  # the words that have an unlikely token


def read_answer(raw: str, lead: str = "") -> Answer:
    """Read a slot's sentence, whose first words `lead` may have been given to the model."""
    marked = (word for word in _MARKED_WORD.findall(raw) if DOUBT in word)
    doubted = frozenset(word.replace(DOUBT, "").strip() for word in marked)
    return Answer(clean(lead + raw.replace(DOUBT, "")), doubted)


def clean(raw: str) -> str:
    """Give the one sentence worth keeping from a slot's text, or nothing."""
    text = first_sentence(raw.strip().partition("\n")[0])
    was_cut_off = not re.search(ONE_SENTENCE, raw) and not text.endswith(".")
    if was_cut_off:  # Keep the first clause, if that is whole.
        clause, *rest = re.split(r",| \(| -", text)
        text = clause if rest else ""
    text = re.sub(r":$", ".", re.sub(r"^([-*#:>]+ +)+", "", text))
    usable = re.search(r"[^\W\d_]{2}", text) and not text.startswith("```")
    return text if usable and text.count("`") % 2 == 0 and not _LOOP.search(text) else ""
