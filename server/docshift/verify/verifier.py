"""Hold one sentence of a doc against the facts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from docshift.comments.doc import Entry
from docshift.verify.claim import Claim, Fault
from docshift.verify.rules import form, names
from docshift.verify.subject import Subject

RULES: dict[str, Callable[[Claim], Fault]] = {
    "code": form.code,
    "chat": form.chat,
    "bare-type": form.bare_type,
    "fragment": form.fragment,
    "repetition": form.repetition,
    "self-reference": form.self_reference,
    "unknown-name": names.unknown_name,
    "unknown-quotation": names.unknown_quotation,
    "unknown-number": names.unknown_number,
    "unknown-count": names.unknown_count,
    "unknown-unit": names.unknown_unit,
}


@dataclass(frozen=True, slots=True)
class Refusal:
    rule: str
    reason: str
    start: int  # the offset of the offending words in the text


def refute(text: str, section: str, entry: Entry | None, subject: Subject) -> Refusal | None:
    """Give the refusal that starts earliest, so that no rule objects to the words before it.

    `section` is "summary" or one of `config.SECTIONS`. None does not prove a sentence true.
    """
    return min(refusals(text, section, entry, subject), key=lambda r: r.start, default=None)


def refusals(text: str, section: str, entry: Entry | None, subject: Subject) -> Iterator[Refusal]:
    """Give the first objection of each rule."""
    claim = Claim(text, section, entry, subject)
    for name, rule in RULES.items():
        if fault := rule(claim):
            yield Refusal(name, *fault)
