"""Have the model write a doc's prose, and ask again where it cannot be trusted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from docshift.analysis.words import stems, words
from docshift.cache import digest
from docshift.comments.convention.voice import voice_entry, voice_summary
from docshift.comments.doc import Doc, Entry
from docshift.config import SECTIONS
from docshift.errors import SourceError
from docshift.models.interface import CancelCheck, Model
from docshift.syntax.limits import MAX_ENTRIES
from docshift.verify.natural_language import ENGLISH_WORDS, is_english, is_foreign
from docshift.verify.sentences import is_like_itself, only_restates, unknown_names
from docshift.workspace.index.example import Example
from docshift.writer.docs.answers import clean
from docshift.writer.docs.borrowing import Borrowing
from docshift.writer.docs.prompt import answered, build_prefix, entry_slot, summary_slot
from docshift.writer.docs.reuse import overridden, reused_text
from docshift.writer.generator import DocRequest, Generated

EXAMPLES = 4
_RELATED = 12  # examples that show the repository's idiom, and whose descriptions may be reused
_SAMPLES = 4
_BATCH_SIZE = 32  # entries. Each holds KV cache until the whole batch is done.
_STRONG_PENALTY = 6.0  # nats

PendingEntries = list[tuple[str, int, Entry]]  # each with its section and its index there


class Composer:
    def __init__(self, model: Model, request: DocRequest, check: CancelCheck) -> None:
        self.model, self.check, self._request = model, check, request
        self.query, self.source = request.query, request.source
        self.convention, self.candidates = request.convention, request.candidates
        own = [example for example in self.candidates[:_RELATED] if example.origin == "repo"]
        self._english = not is_foreign(example.doc.summary for example in own)
        if not self._english:
            self.candidates = [e for e in own if not is_english(e.doc.summary)]
        self._borrowing = Borrowing(self.query, self.candidates[:_RELATED])

    def compose(self) -> Generated[Doc]:
        """Fill in the request's outline, and its summary if it has none."""
        outline, unlike = self._request.outline, self._request.unlike
        if sum(len(outline.section(name)) for name in SECTIONS) > MAX_ENTRIES:
            raise SourceError(f"it would pass the limit of {MAX_ENTRIES:,} entries")
        doc, asked = Doc(outline.summary), Doc()
        pending: PendingEntries = []
        for section in SECTIONS:
            doc.section(section).extend(outline.section(section))
        for section, number, entry in self._needing_text(outline):
            if section == "params" and (text := self._reused(entry)):
                doc.params[number] = replace(entry, text=voice_entry(text, self.convention))
            else:
                pending.append((section, number, entry))
                asked.section(section).append(entry)

        summary, examples = outline.summary, list(self.candidates[:EXAMPLES])
        if not summary:
            summary, examples = self._summary(asked, unlike)
            doc.summary = voice_summary(summary, self.convention)
        said = answered(summary_slot(self.query.symbol), summary)
        # Rejected entries get a second try without examples.
        for shown in (examples, []) if examples and self._english else (examples,):
            prefix = self._prefix(shown, asked) + said
            pending = self._describe(doc, pending, prefix, shown) if pending else []
        return Generated(doc, examples)

    def _prefix(self, examples: Sequence[Example], asked: Doc) -> str:
        return build_prefix(examples, self.query.path, self.query.code, asked, self._english)

    def _penalties(self, examples: Sequence[Example]) -> tuple[tuple[str, float], ...]:
        return self._borrowing.penalties(examples) + (
            () if self._english else ((ENGLISH_WORDS, _STRONG_PENALTY),)
        )

    def _needing_text(self, outline: Doc) -> PendingEntries:
        symbol, convention = self.query.symbol, self.convention
        wanted = {
            "params": convention.param_text,
            "returns": convention.return_text and symbol.returns,
        }
        return [
            (section, number, entry)
            for section in SECTIONS
            if wanted.get(section, True)
            for number, entry in enumerate(outline.section(section))
        ]

    def _reused(self, entry: Entry) -> str:
        related, is_reusable = self.candidates[:_RELATED], self._borrowing.is_reusable
        text = reused_text(entry, self.query.symbol, related, is_reusable)
        return "" if unknown_names(text, self.source) or only_restates(text, entry.name) else text

    def _summary(self, asked: Doc, unlike: Sequence[str]) -> tuple[str, list[Example]]:
        query, examples = self.query, list(self.candidates[:EXAMPLES])
        parent = None if unlike else overridden(query.symbol, self.candidates)
        if parent and not unknown_names(parent.doc.summary, self.source):
            return parent.doc.summary, [parent]
        # Without examples the model would answer in English, so others take their place.
        reserve = [] if self._english else list(self.candidates[EXAMPLES:])
        while True:
            copied_from: list[Example] = []
            for summary in self._summaries(examples, asked, unlike):
                unknown = unknown_names(summary, self.source + query.path)
                doubtful = unknown or is_like_itself(summary, query.symbol.name)
                copied_from = self._borrowing.copied_from(summary, examples, self._english)
                copied_from += [
                    e for e in examples if any(name in e.doc.summary for name in unknown)
                ]
                if summary and not (copied_from or (doubtful and examples)):
                    return summary, examples
            if not (examples if self._english else reserve):
                raise SourceError(f"the model wrote no {'other' if unlike else 'usable'} summary")
            examples = [
                example for example in examples if copied_from and example not in copied_from
            ]
            reserve, examples = reserve[EXAMPLES:], (examples + reserve)[:EXAMPLES]

    def _summaries(
        self, examples: list[Example], asked: Doc, unlike: Sequence[str]
    ) -> Iterator[str]:
        """Give the greedy summary or, where it must differ from earlier ones, some samples."""
        symbol = self.query.symbol
        lead = symbol.name if self.convention.starts_with_name else ""
        openings = [word[:5] for each in unlike for word in words(each.removeprefix(lead))[:1]]
        damp = self._penalties(examples) + tuple(
            (rf"(?i)^ *{word}", _STRONG_PENALTY) for word in openings
        )
        first = int(digest(" ".join(unlike))[:6], 16)
        seeds = list(range(first, first + _SAMPLES)) if unlike else [None]
        slots = [replace(summary_slot(symbol, lead), damp=damp, seed=seed) for seed in seeds]
        for text in self.model.fill(self._prefix(examples, asked), slots, self.check):
            summary = clean(lead + text) if clean(text) else ""
            if stems(summary) not in map(stems, unlike) and not self._is_wrong_language(summary):
                yield summary

    def _is_wrong_language(self, text: str) -> bool:
        return not self._english and is_english(text)

    def _describe(
        self, doc: Doc, entries: PendingEntries, prefix: str, shown: Sequence[Example]
    ) -> PendingEntries:
        """Write entries in batches. Give those that were rejected, and so got a fallback text."""
        penalties, rejected = self._penalties(shown), []
        slots = [entry_slot(section, entry) for section, _, entry in entries]
        slots = [replace(slot, damp=slot.damp + penalties) for slot in slots]
        batches = (slots[n : n + _BATCH_SIZE] for n in range(0, len(slots), _BATCH_SIZE))
        texts = (
            clean(text) for each in batches for text in self.model.fill(prefix, each, self.check)
        )
        for (section, number, entry), text in zip(entries, texts, strict=True):
            invented = unknown_names(text, self.source + entry.name)
            empty = not text or (entry.name and only_restates(text, entry.name))
            copied = self._borrowing.is_copied(text, shown)
            if empty or invented or copied or self._is_wrong_language(text):
                rejected.append((section, number, entry))
                text = _fallback_text(section, entry) if self._english else "..."
            doc.section(section)[number] = replace(entry, text=voice_entry(text, self.convention))
        return rejected


def _fallback_text(section: str, entry: Entry) -> str:
    """Give a text that says little but cannot be false."""
    if entry.name:
        return f"The {' '.join(words(entry.name.rpartition('.')[2])) or 'argument'} to use"
    return {"returns": "The result", "yields": "Each result", "raises": "On failure"}[section]
