"""The outcome of applying one rule to one doc."""

import json
from dataclasses import dataclass, replace

from docshift.lint.thresholds import Threshold, vote_key


@dataclass(frozen=True, slots=True)
class RuleResult:
    """With only its first three fields, it is a pass."""

    code: str
    threshold: Threshold = Threshold.ALWAYS
    # Results are counted apart for each variant, such as private functions or `*args`.
    variant: str = ""
    failed: bool = False
    subject: str = ""  # the parameter or exception, under the code's name for it if there is one
    message: str = ""

    # Details that only some rules give.
    old_name: str = ""  # the doc's name for a renamed parameter
    actual_type: str = ""  # the code's type, where the doc gives another
    wrong_label: bool = False  # the doc says "returns" for "yields", or the reverse
    listed_exceptions: frozenset[str] = frozenset()  # those that the doc does list

    @property
    def vote_key(self) -> str:
        return vote_key(self.threshold, self.code, self.variant)

    def failing(self, subject: str, message: str) -> "RuleResult":
        """Give a failure of the same rule."""
        return replace(self, failed=True, subject=subject, message=message)

    def pack(self) -> str:
        """Give what the index keeps of a failure: enough to report it, but not to fix it."""
        rule = self.code, self.threshold, self.variant
        return json.dumps([*rule, self.subject, self.message, sorted(self.listed_exceptions)])

    @classmethod
    def unpack(cls, packed: str) -> "RuleResult":
        code, threshold, variant, subject, message, listed = json.loads(packed)
        rule = cls(code, Threshold(threshold), variant, listed_exceptions=frozenset(listed))
        return rule.failing(subject, message)
