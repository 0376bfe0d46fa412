"""Search for a pattern that contains a name, without compiling it again for each name."""

import re
from functools import cached_property


class NamePattern:
    """A regular expression in which `NAME` stands for a text that is given with each search.

    Compiling takes far longer than searching a doc. So the name goes on a line above the text, and
    the pattern refers back to it. `^` and `$` match at every line.
    """

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern.replace("NAME", "(?P=name)")

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(rf"(?m)(?P<name>[^\0]*+)\0\n(?s:.*?)(?:{self._pattern})")

    def occurs(self, name: str, text: str) -> bool:
        return name in text and bool(self._compiled.match(f"{name}\0\n{text}"))


WHOLE_WORD = NamePattern(r"\bNAME\b")
