"""Tell whether a new sentence says all that a person's did."""

import re

from docshift.verify.support import is_supported
from docshift.verify.vocabulary import roots

_SAY_NOTHING = roots("""
a an and be do for function get given is it its method of return s something specified stuff that
the thing this to todo
""")


def says_less(new: str, old: str, name: str) -> bool:
    """Whether the old sentence has a word or number that neither the new one nor the name has."""
    kept = roots(f"{new} {name}")
    lost_numbers = set(re.findall(r"\d+", old)) - set(re.findall(r"\d+", new))
    return bool(lost_numbers) or not all(is_supported(w, kept) for w in roots(old) - _SAY_NOTHING)
