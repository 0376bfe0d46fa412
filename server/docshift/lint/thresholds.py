"""Which of a doc's failed tests count, going by how the repository's other docs fare."""

from collections import Counter
from typing import Any

from docshift.comments.convention.infer import Votes
from docshift.config import Settings, section_of

_STRENGTHS = ("fact", "usual", "shown", "strict")


def is_enforced(ballot: str, votes: Votes, settings: Settings) -> bool:
    """A ballot's votes are those docs that failed its test, and those that passed."""
    strength, _, rest = ballot.partition(" ")
    if strength not in _STRENGTHS:
        return False
    code = rest.partition(" ")[0]
    if code in settings.ignore:
        return False
    if settings.sections is not None and code.endswith("-missing") and code != "doc-missing":
        wanted = section_of(code) in settings.sections
        if not wanted or (strength != "strict" and "variadic" not in rest):
            return wanted
    tally: Counter[Any] = votes.get(ballot) or Counter()
    failed, passed = tally[True], tally[False]
    if strength == "fact":
        return True
    if strength == "usual":  # unless the repository plainly does otherwise
        return failed < 5 or passed >= 3 * failed
    if strength == "shown":  # only where the repository shows that it cares
        return passed >= max(failed, 1) if failed < 4 else passed >= 6 * failed
    return passed >= 2 * max(failed, 1) if failed < 3 else passed >= 30 * failed
