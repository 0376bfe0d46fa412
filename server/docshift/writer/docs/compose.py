"""Fill in a doc's outline: the summary, a remark where the facts earn one, and the entries."""

from dataclasses import replace

from docshift.comments.convention.voice import voice_entry, voice_remark, voice_summary
from docshift.comments.doc import Doc
from docshift.config import SECTIONS
from docshift.errors import SourceError
from docshift.models.interface import CancelCheck, Model
from docshift.syntax.limits import MAX_ENTRIES
from docshift.writer.docs.asking import Asker
from docshift.writer.docs.details import detail_slots, is_sound, says_more
from docshift.writer.docs.entries import Blank, known_text, write_entries
from docshift.writer.docs.prompt import EXAMPLES, answered, outline_of, summary_slot
from docshift.writer.docs.remarks import add_special_result, remark
from docshift.writer.docs.summary import write_summary
from docshift.writer.generator import DocRequest, Generated


def compose(model: Model, request: DocRequest, check: CancelCheck) -> Generated[Doc]:
    """Give the request's outline its texts, and a summary if it has none."""
    outline, subject, convention = request.outline, request.subject, request.convention
    if sum(len(outline.section(name)) for name in SECTIONS) > MAX_ENTRIES:
        raise SourceError(f"it would pass the limit of {MAX_ENTRIES:,} entries")
    asker = Asker(model, request, check)
    has_text = {
        "params": convention.param_text,
        "returns": convention.return_text and subject.symbol.returns,
    }
    blanks = [Blank(name, entry) for name in SECTIONS for entry in outline.section(name)]
    described = [blank for blank in blanks if has_text.get(blank.section, True)]
    if not convention.pattern_text:
        objects = {entry.name.partition(".")[0] for entry in outline.params if "." in entry.name}
        described = [blank for blank in described if blank.entry.name not in objects]
    for blank in described:
        blank.text = known_text(asker, blank)
    asked = [blank for blank in described if not blank.text]

    summary, examples = outline.summary, asker.candidates[:EXAMPLES]
    if not summary:
        wanted = outline_of((blank.section, blank.entry) for blank in asked)
        summary, examples = write_summary(asker, wanted, request.unlike)
    voiced = outline.summary or voice_summary(summary, convention, subject.symbol.name)
    if request.on_summary:
        request.on_summary(voiced)
    stated, details = "", {}
    if asker.english and not outline.summary:
        known = " ".join([summary, *(blank.text for blank in blanks)])
        stated = remark(known, {blank.section for blank in described}, subject)
        lists_fields = described and subject.symbol.kind == "class"
        if not (stated or lists_fields or says_more(known, subject)):
            details = detail_slots(subject, known)
    said = answered(summary_slot(subject.symbol), summary)
    answers = write_entries(asker, asked, examples, said, list(details.values()))
    drafts = (asker.read(raw, lead).text for lead, raw in zip(details, answers, strict=True))
    stated = stated or next((text for text in drafts if is_sound(text, summary, subject)), "")
    for blank in asked if asker.english else ():
        if blank.section == "returns":
            blank.text = add_special_result(blank.text, subject)

    doc = outline_of(
        (b.section, replace(b.entry, text=voice_entry(b.text, convention) or b.entry.text))
        for b in blanks
    )
    doc.summary = voiced
    doc.remark = voice_remark(stated, convention)
    return Generated(doc, examples)
