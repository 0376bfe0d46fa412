import pytest

from docshift.lint.thresholds import Threshold


@pytest.mark.parametrize(
    ("threshold", "failed", "passes_needed"),
    [
        (Threshold.ALWAYS, 100, 0),
        (Threshold.UNLESS_OFTEN_BROKEN, 4, 0),
        (Threshold.UNLESS_OFTEN_BROKEN, 5, 15),
        (Threshold.IF_USUALLY_FOLLOWED, 0, 1),
        (Threshold.IF_USUALLY_FOLLOWED, 3, 3),
        (Threshold.IF_USUALLY_FOLLOWED, 4, 24),
        (Threshold.IF_NEARLY_ALWAYS_FOLLOWED, 2, 4),
        (Threshold.IF_NEARLY_ALWAYS_FOLLOWED, 3, 90),
        (Threshold.NEVER, 1, None),
    ],
)
def test_how_many_docs_must_pass_for_failures_to_be_reported(threshold, failed, passes_needed):
    enough = (passed for passed in range(200) if threshold.is_met(passed, failed))
    assert next(enough, None) == passes_needed
