"""Words that a text owes to an example and not to the code: "Stops" on `seek`, from `stop`.

Not every word that the code lacks is owed. One that many related docs use is the repository's
idiom, and a twin's wording is usually right except where it speaks of what differs.
"""

from collections import Counter
from collections.abc import Sequence

from docshift.analysis.words import stems
from docshift.config import SECTIONS
from docshift.retrieval.ranking import are_near_duplicates
from docshift.retrieval.search import Query
from docshift.workspace.index.example import Example

_DAMPING = 3.0  # nats. Damping every borrowed word, and not just a subject's, costs accuracy.
_IDIOM = 4  # related summaries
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

    def damping(self, examples: Sequence[Example]) -> tuple[tuple[str, float], ...]:
        """Give a pattern for the words in which the examples' docs speak of their own code."""
        subjects = sorted(set().union(*(self._subject(e, e.doc.prose) for e in examples)))
        return ((rf"(?i)\b(?:{'|'.join(subjects)})", _DAMPING),) if subjects else ()

    def lenders(self, summary: str, examples: Sequence[Example], english: bool) -> list[Example]:
        """List the examples whose own subject a summary took over.

        In another language few words are in the code, so their absence proves little.
        """

        def lent(example: Example) -> bool:
            taken = self._foreign(summary) & stems(example.doc.summary)
            if taken & self._subject(example, example.doc.summary):
                return True
            if example.name == self._query.symbol.name:
                return False
            owed = sum(self._uses[stem] <= _IDIOM // 2 for stem in taken)
            if stems(summary) == stems(example.doc.summary):
                return owed > 0
            return english and owed > 1 and not are_near_duplicates(example.code, self._query.code)

        return list(filter(lent, examples))

    def is_copied(self, text: str, examples: Sequence[Example]) -> bool:
        """Whether an entry repeats one stranger's, with words that the code gives no ground for."""
        strangers = [example for example in examples if example.name != self._query.symbol.name]
        entries = (e for each in strangers for name in SECTIONS for e in each.doc.section(name))
        return sum(entry.text == text for entry in entries) == 1 and len(self._foreign(text)) > 1

    def carries_over(self, example: Example, text: str) -> bool:
        """Whether an entry's text speaks of nothing in which its function differs from ours.

        A twin's or a namesake's may use words that our code lacks. A stranger's may not.
        """
        ours = self._query
        if self._subject(example, text) or stems(text) & stems(example.name) - stems(
            ours.symbol.name
        ):
            return False
        bodies = (code.partition("\n")[2] for code in (example.code, ours.code))
        kin = example.name == ours.symbol.name or are_near_duplicates(*bodies)
        return kin or not self._foreign(text)

    def _subject(self, example: Example, text: str) -> set[str]:
        """A namesake's doc is usually right as it stands, except for the class that it names."""
        if example.name == self._query.symbol.name:
            return self._foreign(text) & stems(example.owner)
        own = self._foreign(text) & stems(f"{example.qualified_name} {example.code}")
        return {stem for stem in own if self._uses[stem] < _IDIOM}

    def _foreign(self, text: str) -> set[str]:
        return {stem for stem in stems(text) - self._known if len(stem) > 2}
