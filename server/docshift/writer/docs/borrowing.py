"""Detect words that the model copied from an example although they are not true of this code.

For example, it may write "Stops" for `seek` after seeing the doc of `stop`. Two kinds of word may
be copied freely: those that many related docs use, and those of a near-duplicate's doc that are
not about the difference between the two functions. Rewording those costs much accuracy.
"""

import re
from collections import Counter
from collections.abc import Sequence

from docshift.analysis.words import stems, words
from docshift.comments.doc import Entry
from docshift.config import SECTIONS
from docshift.retrieval.ranking import are_near_duplicates
from docshift.verify.subject import Subject
from docshift.verify.support import unsupported_words
from docshift.verify.vocabulary import GENERIC, root
from docshift.workspace.index.example import Example

_PENALTY = 3.0  # nats
_IDIOM = 4  # A word that is in this many related summaries is the repository's idiom.


class Borrowing:
    def __init__(self, subject: Subject, related: Sequence[Example], english: bool) -> None:
        self._subject, self._english = subject, english
        summaries = {example.doc.summary for example in related}
        self._uses = Counter(stem for summary in summaries for stem in stems(summary))

    def is_idiom(self, word: str) -> bool:
        return all(self._uses[stem] >= _IDIOM for stem in stems(word))

    def penalties(self, examples: Sequence[Example]) -> tuple[tuple[str, float], ...]:
        """Give a logit penalty for the words that are specific to the examples' own code."""
        specific = sorted(set().union(*(self._specific_stems(e, e.doc.prose) for e in examples)))
        return ((rf"(?i)\b(?:{'|'.join(specific)})", _PENALTY),) if specific else ()

    def copied_at(self, summary: str, examples: Sequence[Example]) -> int | None:
        """Give the offset of the first word that is an example's and not true of this code."""
        # The very sentence of a differently named function cannot tell the two apart.
        others = (each for each in examples if each.name != self._subject.symbol.name)
        if any(stems(summary) == stems(each.doc.summary) for each in others):
            return 0
        specific = set().union(*(self._specific_stems(e, e.doc.summary) for e in examples))
        return next(
            (w.start() for w in re.finditer(r"\w+", summary) if stems(w[0]) & specific), None
        )

    def is_copied(self, text: str, examples: Sequence[Example]) -> bool:
        """Whether an entry is one unrelated function's, and has words that this code lacks."""
        unrelated = [example for example in examples if example.name != self._subject.symbol.name]
        entries = (e for each in unrelated for name in SECTIONS for e in each.doc.section(name))
        return (
            sum(entry.text == text for entry in entries) == 1
            and len(self._unsupported_stems(text)) > 1
        )

    def is_usual(self, entry: Entry, text: str, examples: Sequence[Example]) -> bool:
        """Whether a near-duplicate describes the same parameter in these very words."""
        return any(
            (other.name, stems(other.text)) == (entry.name, stems(text))
            for example in examples
            if are_near_duplicates(example.code, self._subject.facts.code)
            for other in example.doc.params
        )

    def _specific_stems(self, example: Example, text: str) -> set[str]:
        """Give the stems in a text that refer to the example's code and not to this code.

        Of a near-duplicate's words, those are the ones in its own code. Of any other example's,
        they are all that this code does not support, unless the docs are not in English.
        """
        own = self._unsupported_stems(text)
        if is_alike := are_near_duplicates(example.code, self._subject.facts.code):
            # What its code has and ours lacks is the difference, even if a callee of ours has it.
            ours = stems(f"{self._subject.symbol.qualified_name} {self._subject.facts.code}")
            content = (word for word in words(text) if len(word) > 2 and root(word) not in GENERIC)
            own |= stems(" ".join(content)) - ours
        if is_alike or example.origin == "primer" or not self._english:
            own &= stems(f"{example.qualified_name} {example.code}")
        return {stem for stem in own if self._uses[stem] < _IDIOM}

    def _unsupported_stems(self, text: str) -> set[str]:
        unsupported = unsupported_words(" ".join(words(text)), self._subject)
        return stems(" ".join(word for word, _ in unsupported))
