"""Have the model write a doc's prose, and ask again where it cannot be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry
from docshift.comments.voice import voice_entry, voice_summary
from docshift.config import SECTIONS
from docshift.errors import SourceError
from docshift.models.interface import Check, Model
from docshift.workspace.example import Example
from docshift.workspace.retrieve import Query
from docshift.workspace.terms import words
from docshift.writer.borrowing import Borrowing
from docshift.writer.checks import clean, is_like_itself, only_restates, unknown_names
from docshift.writer.prompt import answered, build_prefix, entry_slot, summary_slot
from docshift.writer.reuse import overridden, reused_text

EXAMPLES = 4
_RELATED = 12  # examples that show the repository's idiom, and whose descriptions may be reused

Open = list[tuple[str, int, Entry]]  # entries that need a text, each with its section and place


@dataclass
class Composer:
    model: Model
    query: Query
    source: str  # the whole file
    convention: Convention
    candidates: Sequence[Example]
    check: Check

    def compose(self, outline: Doc) -> tuple[Doc, list[Example]]:
        """Fill in an outline. Also give the examples that shaped its summary."""
        doc, asked = Doc(), Doc()
        pending: Open = []
        for section in SECTIONS:
            doc.section(section).extend(outline.section(section))
        for section, number, entry in self._needing_text(outline):
            if section == "params" and (text := self._reused(entry)):
                doc.params[number] = replace(entry, text=voice_entry(text, self.convention))
            else:
                pending.append((section, number, entry))
                asked.section(section).append(entry)

        summary, examples = self._summary(asked)
        doc.summary = voice_summary(summary, self.convention)
        said = answered(summary_slot(self.query.symbol), summary)
        for shown in (examples, []) if examples else ([],):
            prefix = build_prefix(shown, self.query.path, self.query.code, asked) + said
            pending = self._describe(doc, pending, prefix, shown) if pending else []
        return doc, examples

    @cached_property
    def _borrowing(self) -> Borrowing:
        return Borrowing(self.query, self.candidates[:_RELATED])

    def _needing_text(self, outline: Doc) -> Open:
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
        text = reused_text(entry, self.query.symbol, self.candidates[:_RELATED])
        return "" if unknown_names(text, self.source) or only_restates(text, entry.name) else text

    def _summary(self, asked: Doc) -> tuple[str, list[Example]]:
        query, examples = self.query, list(self.candidates[:EXAMPLES])
        lead = query.symbol.name if self.convention.starts_with_name else ""
        parent = overridden(query.symbol, self.candidates)
        if parent and not unknown_names(parent.doc.summary, self.source):
            return parent.doc.summary, [parent]
        while True:
            slot = replace(summary_slot(query.symbol, lead), damp=self._borrowing.damping(examples))
            prefix = build_prefix(examples, query.path, query.code, asked)
            summary = self.model.fill(prefix, [slot], self.check)[0]
            summary = clean(lead + summary) if clean(summary) else ""
            unknown = unknown_names(summary, self.source + query.path)
            doubtful = unknown or is_like_itself(summary, query.symbol.name)
            blamed = self._borrowing.lenders(summary, examples)
            blamed += [e for e in examples if any(name in e.doc.summary for name in unknown)]
            if summary and not (blamed or (doubtful and examples)):
                return summary, examples
            if not examples:
                raise SourceError("the model wrote no usable summary")
            examples = [example for example in examples if blamed and example not in blamed]

    def _describe(self, doc: Doc, entries: Open, prefix: str, shown: Sequence[Example]) -> Open:
        """Write entries side by side. Give those that got only a stopgap."""
        damping, rejected = self._borrowing.damping(shown), []
        slots = [entry_slot(section, entry) for section, _, entry in entries]
        slots = [replace(slot, damp=slot.damp + damping) for slot in slots]
        texts = map(clean, self.model.fill(prefix, slots, self.check))
        for (section, number, entry), text in zip(entries, texts, strict=True):
            invented = unknown_names(text, self.source + entry.name)
            empty = not text or (section == "params" and only_restates(text, entry.name))
            if empty or invented or self._borrowing.is_copied(text, shown):
                rejected.append((section, number, entry))
                text = _stopgap(section, entry)
            doc.section(section)[number] = replace(entry, text=voice_entry(text, self.convention))
        return rejected


def _stopgap(section: str, entry: Entry) -> str:
    """Say the least that is sure to be true."""
    if section == "params":
        return f"The {' '.join(words(entry.name.rpartition('.')[2])) or 'argument'} to use"
    return {"returns": "The result", "yields": "Each result", "raises": "On failure"}[section]
