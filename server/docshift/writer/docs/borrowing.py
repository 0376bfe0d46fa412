"""Detect words that the model copied from an example although they are not true of this code.

For example, it may write "Stops" for `seek` after seeing the doc of `stop`. Two kinds of word may
be copied freely: those that many related docs use, and those of a near-duplicate's doc that are
not about the difference between the two functions. Rewording those costs much accuracy.
"""

from collections import Counter
from collections.abc import Sequence

from docshift.analysis.words import stems
from docshift.config import SECTIONS
from docshift.retrieval.ranking import are_near_duplicates
from docshift.retrieval.search import Query
from docshift.workspace.index.example import Example

# In nats. It applies only to example-specific words: penalising every copied word costs accuracy.
_PENALTY = 3.0
_IDIOM = 4  # A word that is in this many related summaries is the repository's idiom.
# Words that any doc may use about any code.
_GENERIC = stems("""
a about add all also an and any are as at based be been by call can check class contain convert
create current default determine do does each either else false for from function get given has
have if in indicate instance into is it its list make may method new no none not null number object
of on one only or other otherwise provided represent return set should specified string that the
their them then there these this those to true use used using value was when where whether which
will with within would
""")


class Borrowing:
    def __init__(self, query: Query, related: Sequence[Example]) -> None:
        self._query, symbol = query, query.symbol
        self._known = _GENERIC | stems(
            " ".join([query.path, symbol.owner, *symbol.bases, query.code])
        )
        summaries = {example.doc.summary for example in related}
        self._uses = Counter(stem for summary in summaries for stem in stems(summary))

    def penalties(self, examples: Sequence[Example]) -> tuple[tuple[str, float], ...]:
        """Give a logit penalty for the words that are specific to the examples' own code."""
        specific = sorted(set().union(*(self._specific_stems(e, e.doc.prose) for e in examples)))
        return ((rf"(?i)\b(?:{'|'.join(specific)})", _PENALTY),) if specific else ()

    def copied_from(
        self, summary: str, examples: Sequence[Example], english: bool
    ) -> list[Example]:
        """List the examples from which a summary copied words that this code does not support.

        Outside English, few of a doc's words are in the code, so fewer of them count as copied.
        """

        def is_source(example: Example) -> bool:
            taken = self._unsupported_stems(summary) & stems(example.doc.summary)
            if taken & self._specific_stems(example, example.doc.summary):
                return True
            if example.name == self._query.symbol.name:
                return False
            rare = sum(self._uses[stem] <= _IDIOM // 2 for stem in taken)
            if stems(summary) == stems(example.doc.summary):
                return rare > 0
            return english and rare > 1 and not are_near_duplicates(example.code, self._query.code)

        return list(filter(is_source, examples))

    def is_copied(self, text: str, examples: Sequence[Example]) -> bool:
        """Whether an entry is one unrelated function's, and has words that this code lacks."""
        unrelated = [example for example in examples if example.name != self._query.symbol.name]
        entries = (e for each in unrelated for name in SECTIONS for e in each.doc.section(name))
        return (
            sum(entry.text == text for entry in entries) == 1
            and len(self._unsupported_stems(text)) > 1
        )

    def is_reusable(self, example: Example, text: str) -> bool:
        """Whether an example's entry can be reused, because it mentions nothing that differs here.

        Text from a near-duplicate or a same-named function may use words that this code lacks.
        Text from any other function may not.
        """
        ours = self._query
        only_in_its_name = stems(example.name) - stems(ours.symbol.name)
        if self._specific_stems(example, text) or stems(text) & only_in_its_name:
            return False
        bodies = (code.partition("\n")[2] for code in (example.code, ours.code))
        closely_related = example.name == ours.symbol.name or are_near_duplicates(*bodies)
        return closely_related or not self._unsupported_stems(text)

    def _specific_stems(self, example: Example, text: str) -> set[str]:
        """Give the stems in a text that refer to the example's code and not to this code.

        For a same-named function, only the name of its class counts.
        """
        if example.name == self._query.symbol.name:
            return self._unsupported_stems(text) & stems(example.owner)
        own = self._unsupported_stems(text) & stems(f"{example.qualified_name} {example.code}")
        return {stem for stem in own if self._uses[stem] < _IDIOM}

    def _unsupported_stems(self, text: str) -> set[str]:
        return {stem for stem in stems(text) - self._known if len(stem) > 2}
