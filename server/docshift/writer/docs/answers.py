"""Read a sentence out of what the model wrote in a slot."""

import re

from docshift.comments.prose import first_sentence
from docshift.models.interface import ONE_SENTENCE

_LOOP = re.compile(r"(\b\w.{2,60}?)(\W+\1\b){2}")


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
