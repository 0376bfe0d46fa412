"""The rule that every edit of a doc must pass: it loses no word that it did not mean to."""

import re
from collections import Counter
from collections.abc import Iterable

from docshift.errors import SourceError


def words_in(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def require_kept(old: str, new: str, dropped: Iterable[str]) -> None:
    """Refuse a new text that has any word less often than the old, apart from those `dropped`."""
    lost = Counter(words_in(old)) - Counter(words_in(" ".join([new, *dropped])))
    if lost:
        sample = " ".join(list(lost)[:6]) + (" ..." if len(lost) > 6 else "")
        raise SourceError(f"the edit would lose words of the doc: {sample}")
