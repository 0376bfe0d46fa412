"""Near-duplicate functions: those that share four fifths of their tokens, as Allamanis has it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from shift_harness.corpus.record import Record

_SIMILAR = 0.8  # Jaccard similarity of the sets of names, keywords and numbers


def _tokens(record: Record) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", record.code))


class Duplicates:
    """Finds those of some records that another one nearly repeats."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._records = [(record, _tokens(record)) for record in records]
        self._counts = Counter(token for _, tokens in self._records for token in tokens)
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, (_, tokens) in enumerate(self._records):
            for token in tokens:
                self._holders[token].append(number)

    def of(self, record: Record) -> list[Record]:
        ours = _tokens(record)
        # A near-duplicate lacks at most a fifth of these tokens, so it has one of the rarest fifth.
        rarest = sorted(ours, key=self._counts.__getitem__)[: len(ours) // 5 + 1]
        numbers = sorted({number for token in rarest for number in self._holders.get(token, ())})
        return [
            other
            for other, theirs in map(self._records.__getitem__, numbers)
            if other is not record and len(ours & theirs) >= _SIMILAR * len(ours | theirs)
        ]
