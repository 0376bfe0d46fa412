"""Read a sentence out of what the model wrote in a slot."""

import re

from docshift.comments.prose import first_sentence
from docshift.models.interface import ONE_SENTENCE

_LOOP = re.compile(r"(\b\w.{2,60}?)(\W+\1\b){2}")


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
