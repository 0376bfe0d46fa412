"""The docs and comments that people wrote on definitions and fields."""

from dataclasses import replace

from docshift.analysis.field_comments import comment_on
from docshift.comments.doc import Doc, Entry, entry_name
from docshift.comments.formats.parse import parse_comment
from docshift.comments.formats.styles import STYLES
from docshift.comments.placeholders import inherits_doc, is_placeholder, without_placeholders
from docshift.comments.prose import first_sentence, flatten
from docshift.config import SECTIONS
from docshift.syntax.nodes import text
from docshift.syntax.symbols import Symbol
from docshift.workspace.evidence.calls import overridden
from docshift.workspace.evidence.files import Place
from docshift.workspace.evidence.members import own_fields
from docshift.workspace.evidence.resolver import Resolver


class Docs:
    """Reads every doc but that of the symbol which is being documented."""

    def __init__(self, resolver: Resolver, subject: Place) -> None:
        self._resolver, self._subject = resolver, subject

    def by_a_person(self, place: Place) -> Doc | None:
        """Give a doc with a one-sentence summary, in which `@inheritdoc` is filled in."""
        doc = self._written(place)
        if doc is None or place.symbol is None or place.symbol.doc is None:
            return None
        if inherits_doc(place.symbol.doc.text):
            for parent in overridden(self._resolver, place.file, place.symbol):
                if above := self._written(parent):
                    doc = _filled(doc, place, above, parent)
            doc = _filled(doc, place, Doc(), place)
        return doc if doc.prose.strip() else None

    def on_field(self, owner: Place, name: str) -> str:
        """Give a field's own comment, or else the entry for it in its class's doc."""
        for each in self._resolver.lineage(owner):
            fields = own_fields(each, name)
            for field in fields:
                assigned = bool(field.object) or text(field.node).startswith("@")
                holder = field.holder
                if assigned and holder and holder.kind != "constructor":
                    continue
                if holder and holder.kind == "property" and not self._is_a_persons(each, holder):
                    continue
                if found := comment_on(each.file.parsed, field.node, assigned):
                    return found
            doc = self.by_a_person(each)
            if doc and (found := entry_text(doc.attributes, name)):
                return found
        return ""

    def _is_a_persons(self, near: Place, symbol: Symbol) -> bool:
        return self._written(Place.of(near.file, symbol)) is not None

    def _written(self, place: Place) -> Doc | None:
        symbol, language = place.symbol, place.file.parsed.language
        if not (symbol and symbol.doc and symbol.documented) or place == self._subject:
            return None
        ledger = self._resolver.files.workspace.ledger
        if symbol.doc_use == "grammar" or ledger.holds(symbol.qualified_name, symbol.doc.text):
            return None
        doc, unescape = parse_comment(symbol.doc, language).doc, STYLES[language.styles[0]].unescape
        doc.summary = first_sentence(unescape(doc.summary))
        for entries in map(doc.section, SECTIONS):
            entries[:] = [replace(e, text=_paragraph(unescape(e.text))) for e in entries]
        return None if is_placeholder(doc.summary) else without_placeholders(doc)


def entry_text(entries: list[Entry], name: str) -> str:
    return next((entry.text for entry in entries if entry_name(entry) == name), "")


def _paragraph(text: str) -> str:
    return flatten(text.strip().partition("\n\n")[0])


def _filled(doc: Doc, place: Place, above: Doc, parent: Place) -> Doc:
    """Take from a parent's doc each text that is missing or that asks for it."""

    def lacks(text: str) -> bool:
        return not text or inherits_doc(text)

    filled = Doc(above.summary if lacks(doc.summary) else doc.summary)
    ours, theirs = (each.symbol.param_names if each.symbol else [] for each in (place, parent))
    renamed = dict(zip(theirs, ours, strict=False))
    for section in SECTIONS:
        kept = [entry for entry in doc.section(section) if not lacks(entry.text)]
        inherited = [replace(e, name=renamed.get(e.name, e.name)) for e in above.section(section)]
        names = {entry.name for entry in kept}
        filled.section(section).extend(kept + [e for e in inherited if e.name not in names])
    return filled
