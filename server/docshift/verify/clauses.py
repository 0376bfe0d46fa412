"""Compare the conditions that a sentence states with those of the code."""

import re

from docshift.verify.vocabulary import roots

NEGATION = r"\b(?:not|no|never|non|cannot|without|neither)\b|n't\b"
_FILLER = roots("a an the is are was be been do does doesn isn aren t given specified this it")


def is_negative(clause: str) -> bool:
    return len(re.findall(NEGATION, clause.lower().replace(" or not", ""))) % 2 == 1


def agreement(stated: str, actual: str) -> bool | None:
    """Give True for two wordings of one clause, False for opposites, and None for other clauses."""
    one, other = (roots(re.sub(NEGATION, " ", each)) - _FILLER for each in (stated, actual))
    numbers = (re.findall(r"\d+", each) for each in (stated, actual))
    if not one or one != other or next(numbers) != next(numbers):
        return None
    return is_negative(stated) == is_negative(actual)
