"""Keep to a repository's natural language, where that is not English."""

import re
from collections.abc import Iterable

_ENGLISH = "the|of|and|with|from|that|this|is|are|if|for|to|given|returns?|whether|gets?|sets?"
# Common in the docs of other languages that use the Latin alphabet, and no English word.
_OTHER = (
    "de|des|du|le|la|les|une?|et|est|pour|der|die|das|und|eine?n?|den|ist|el|los|las|del|una|para"
    "|uma?|dos?|da|il|di|che|het|een|van|och|att|yang|untuk|się|dla"
)
ENGLISH_WORDS = rf"(?i)\b(?:{_ENGLISH})\b"
_FOREIGN = re.compile(rf"(?i)\b(?:{_OTHER})\b|[^\W\x00-\x7f]+")


def is_foreign(texts: Iterable[str]) -> bool:
    """Whether most of these sentences are not English."""
    scores = [_foreign_score(text) for text in texts]
    return 2 * sum(each > 0 for each in scores) > len(scores) or (
        sum(each > 0 for each in scores) > 3 * sum(each < 0 for each in scores) + 2
    )


def is_english(text: str) -> bool:
    return _foreign_score(text) < 0


def _foreign_score(text: str) -> int:
    """Count the words of other languages, less the English ones."""
    prose = re.sub(r"`[^`]*`", "", text)
    return len(_FOREIGN.findall(prose)) - len(re.findall(ENGLISH_WORDS, prose))
