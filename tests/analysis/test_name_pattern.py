import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docshift.analysis.name_pattern import NamePattern


@pytest.mark.parametrize("pattern", [r"\bNAME\b", r"^ *NAME:|`NAME`$", r"@.* NAME"])
@given(name=st.text("ab.$", max_size=2), text=st.text("ab.$ :`@\n\0"))
def test_it_matches_as_a_pattern_compiled_for_the_name_would(pattern, name, text):
    expected = re.search(pattern.replace("NAME", f"(?:{re.escape(name)})"), text, re.MULTILINE)
    assert NamePattern(pattern).occurs(name, text) == bool(expected)
