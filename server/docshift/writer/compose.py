"""Have the model write a doc's prose, and ask again where it cannot be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry
from docshift.comments.voice import voice_entry, voice_summary
from docshift.config import SECTIONS
from docshift.errors import SourceError
from docshift.models.interface import Check, Model
from docshift.workspace.example import Example
from docshift.workspace.retrieve import Query
from docshift.workspace.terms import words
from docshift.writer.checks import clean, is_copied, lenders, unknown_names
from docshift.writer.prompt import answered, build_prefix, entry_slot, summary_slot
from docshift.writer.reuse import reused_text

EXAMPLES = 4
_RELATED = 12  # examples whose parameter descriptions may be reused


@dataclass
class Composer:
    model: Model
    query: Query
    source: str  # the whole file
    convention: Convention
    check: Check

    def compose(self, outline: Doc, candidates: Sequence[Example]) -> tuple[Doc, list[Example]]:
        """Fill in an outline. Also give the examples that shaped its summary."""
        doc = Doc()
        for section in SECTIONS:
            doc.section(section).extend(outline.section(section))
        open_entries = []
        for section, number, entry in self._needing_text(outline):
            text = section == "params" and reused_text(
                entry, self.query.symbol, candidates[:_RELATED]
            )
            if text and not unknown_names(text, self.source):
                doc.params[number] = replace(entry, text=voice_entry(text, self.convention))
            else:
                open_entries.append((section, number, entry))

        summary, examples, prefix = self._summary(outline, list(candidates[:EXAMPLES]))
        doc.summary = voice_summary(summary, self.convention)
        said = answered(summary_slot(self.query.symbol), summary)
        bare = build_prefix([], self.query.path, self.query.code, outline)
        strangers = [example for example in examples if example.name != self.query.symbol.name]
        for attempt in dict.fromkeys((prefix, bare)):
            slots = [entry_slot(section, entry) for section, _, entry in open_entries]
            texts = self.model.fill(attempt + said, slots, self.check) if slots else []
            rejected = []
            for (section, number, entry), raw in zip(open_entries, texts, strict=True):
                text = clean(raw)
                copied = attempt != bare and is_copied(text, self._context, strangers)
                if not text or copied or unknown_names(text, self.source + entry.name):
                    rejected.append((section, number, entry))
                    text = _plain_text(section, entry)
                doc.section(section)[number] = replace(
                    entry, text=voice_entry(text, self.convention)
                )
            open_entries = rejected
        return doc, examples

    @property
    def _context(self) -> str:
        symbol = self.query.symbol
        return " ".join([self.query.path, symbol.owner, *symbol.bases, self.query.code])

    def _needing_text(self, outline: Doc) -> list[tuple[str, int, Entry]]:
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

    def _summary(self, outline: Doc, examples: list[Example]) -> tuple[str, list[Example], str]:
        query = self.query
        lead = query.symbol.name if self.convention.starts_with_name else ""
        slot = summary_slot(query.symbol, lead)
        while True:
            prefix = build_prefix(examples, query.path, query.code, outline)
            summary = self.model.fill(prefix, [slot], self.check)[0]
            summary = clean(lead + summary) if clean(summary) else ""
            unknown = unknown_names(summary, self.source + query.path)
            blamed = lenders(summary, query.symbol, self._context, examples)
            blamed += [e for e in examples if any(name in e.doc.summary for name in unknown)]
            if summary and not (blamed or (unknown and examples)):
                return summary, examples, prefix
            if not examples:
                raise SourceError("the model wrote no usable summary")
            examples = [example for example in examples if blamed and example not in blamed]


def _plain_text(section: str, entry: Entry) -> str:
    """Say the least that is sure to be true."""
    if section == "params":
        return "The " + (" ".join(words(entry.name.rpartition(".")[2])) or "argument")
    return {"returns": "The result", "yields": "Each result", "raises": "On failure"}[section]
