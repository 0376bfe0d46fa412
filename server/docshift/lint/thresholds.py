"""Which failed rules are reported, going by how many of the repository's docs follow each rule."""

from collections import Counter
from enum import StrEnum

from docshift.comments.convention.infer import Votes
from docshift.config import Settings, section_of


class Threshold(StrEnum):
    """When a rule's failures are reported. The index stores these values in its vote keys."""

    ALWAYS = "fact"
    UNLESS_OFTEN_BROKEN = "usual"
    IF_USUALLY_FOLLOWED = "shown"
    IF_NEARLY_ALWAYS_FOLLOWED = "strict"
    NEVER = "moot"

    def is_met(self, passed: int, failed: int) -> bool:
        """Whether to report failures, given how many docs pass the rule and how many fail it.

        A few failures are more likely mistakes than a convention, so they need fewer passes.
        """
        match self:
            case Threshold.UNLESS_OFTEN_BROKEN:  # 4 failures need no pass, and 5 need 15.
                return failed < 5 or passed >= 3 * failed
            case Threshold.IF_USUALLY_FOLLOWED:  # 3 failures need 3 passes, and 4 need 24.
                return passed >= (max(failed, 1) if failed < 4 else 6 * failed)
            case Threshold.IF_NEARLY_ALWAYS_FOLLOWED:  # 2 failures need 4 passes, and 3 need 90.
                return passed >= (2 * max(failed, 1) if failed < 3 else 30 * failed)
        return self is Threshold.ALWAYS


_CAN_REPORT = set(Threshold) - {Threshold.NEVER}


def vote_key(threshold: Threshold, code: str, variant: str) -> str:
    """Give the key under which the index counts a rule's results: True for each doc that failed."""
    return f"{threshold} {code} {variant}"


def is_enforced(key: str, votes: Votes, settings: Settings) -> bool:
    """Whether the failures under a vote key are reported. The key of a style trait has none."""
    value, _, rest = key.partition(" ")
    code, _, variant = rest.partition(" ")
    if value not in _CAN_REPORT or code in settings.ignore:
        return False
    threshold = Threshold(value)
    if settings.sections is not None and code.endswith("-missing") and code != "doc-missing":
        if section_of(code) not in settings.sections:
            return False
        # The setting decides, except for `*args` and for docs that are only a summary.
        if threshold is not Threshold.IF_NEARLY_ALWAYS_FOLLOWED and variant != "variadic":
            return True
    counts = votes.get(key) or Counter()
    return threshold.is_met(passed=counts[False], failed=counts[True])
