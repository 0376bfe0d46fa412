"""Detect words that the model copied from an example although they are not true of this code.

For example, it may write "Stops" for `seek` after seeing the doc of `stop`. Two kinds of word may
be copied freely: those that many related docs use, and those of a near-duplicate's doc that are
not about the difference between the two functions. Rewording those costs much accuracy.
"""

from collections import Counter
from collections.abc import Sequence

from docshift.analysis.words import stems, words
from docshift.config import SECTIONS
from docshift.retrieval.ranking import are_near_duplicates
from docshift.verify.subject import Subject
from docshift.verify.support import unsupported_words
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

    def copied_from(self, summary: str, examples: Sequence[Example]) -> list[Example]:
        """List the examples from which a summary copied words that this code does not support."""

        def is_source(example: Example) -> bool:
            taken = self._unsupported_stems(summary) & stems(example.doc.summary)
            if taken & self._specific_stems(example, example.doc.summary):
                return True
            # The very sentence of a differently named function cannot tell the two apart.
            is_same = stems(summary) == stems(example.doc.summary)
            is_rare = any(self._uses[stem] <= _IDIOM // 2 for stem in taken)
            is_alike = are_near_duplicates(example.code, self._subject.facts.code)
            is_other = example.name != self._subject.symbol.name
            return is_same and is_other and (is_rare or not is_alike)

        return list(filter(is_source, examples))

    def is_copied(self, text: str, examples: Sequence[Example]) -> bool:
        """Whether an entry is one unrelated function's, and has words that this code lacks."""
        unrelated = [example for example in examples if example.name != self._subject.symbol.name]
        entries = (e for each in unrelated for name in SECTIONS for e in each.doc.section(name))
        return (
            sum(entry.text == text for entry in entries) == 1
            and len(self._unsupported_stems(text)) > 1
        )

    def _specific_stems(self, example: Example, text: str) -> set[str]:
        """Give the stems in a text that refer to the example's code and not to this code.

        Of a near-duplicate's words, those are the ones in its own code. Of any other example's,
        they are all that this code does not support, unless the docs are not in English.
        """
        own = self._unsupported_stems(text)
        is_alike = are_near_duplicates(example.code, self._subject.facts.code)
        if is_alike or example.origin == "primer" or not self._english:
            own &= stems(f"{example.qualified_name} {example.code}")
        return {stem for stem in own if self._uses[stem] < _IDIOM}

    def _unsupported_stems(self, text: str) -> set[str]:
        unsupported = unsupported_words(" ".join(words(text)), self._subject)
        return stems(" ".join(word for word, _ in unsupported))
