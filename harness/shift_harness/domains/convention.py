"""Compare the form of a doc that the product wrote with that of the real one."""

from docshift.comments.convention.observe import read_doc
from docshift.config import SECTIONS
from docshift.syntax.symbols import Symbol
from docshift.writer.drafts import Draft
from docshift.writer.edits import apply
from shift_harness.domains.masking import MaskedSample

CONVENTION = {
    "style": ("style",),
    "sections": SECTIONS,
    "types": ("param_types", "return_types"),
    "layout": ("quotes", "one_line", "summary_below", "blank_before_sections", "hyphen"),
}


def with_draft(masked: MaskedSample, draft: Draft) -> Symbol:
    """Give the symbol as it is once the draft is in its file."""
    name = masked.real.qualified_name
    return next(
        symbol
        for symbol in apply(masked.document.parsed, [draft.edit]).symbols
        if symbol.doc and symbol.doc.text == draft.edit.content and symbol.qualified_name == name
    )


def differences(masked: MaskedSample, written: Symbol) -> list[str]:
    """List the parts of `CONVENTION` in which the written doc differs from the real one."""
    ours, real = (read_doc(s, masked.document.parsed.language)[1] for s in (written, masked.real))
    differing = {trait for trait in ours.keys() & real.keys() if ours[trait] != real[trait]}
    return [part for part, traits in CONVENTION.items() if differing.intersection(traits)]
