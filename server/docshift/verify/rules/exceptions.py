"""What a sentence says that a function raises, and when."""

import re

from docshift.analysis.facts import Exit
from docshift.verify.claim import Claim, Fault
from docshift.verify.clauses import agreement, is_negative
from docshift.verify.natural_language import is_foreign
from docshift.verify.support import is_supported
from docshift.verify.vocabulary import GENERIC, roots

_RAISES = re.compile(
    r"(?<!not )(?<!never )(?<!without )(?<!of )(?<!than )(?<!n't )(?<!that )(?<!which )(?<!to )"
    r"\b(?:(?:rais(?:es?|ing)|throw(?:s|ing)?) (?:(?:an? |the )?(?:\w+ )?(?:error|exception)\b"
    r"|(?:an? |the )?#|if\b|when\b)|panics\b)"
)
_EXCEPTION = re.compile(r"\b[A-Z]\w*(?:Error|Exception)\b")
_MAY_RAISE = re.compile(r"(?i)\b(?:assert|abort|fail|must|require|validate)|raise|throw|panic")
_VAGUE = GENERIC | roots("error exception occur fail failure happen something went wrong any")
_ABSENCE = roots("missing absent exist found unknown empty null none nil undefined")
_MISFIT = roots("invalid wrong bad illegal unsupported malformed incorrect valid range bounds type")


def never_raises(claim: Claim) -> Fault:
    subject = claim.subject
    is_about_it = subject.is_function and claim.section in ("summary", "returns")
    found = _RAISES.search(claim.prose) if is_about_it and not subject.facts.abstract else None
    if not found:
        return None
    raised = [*subject.symbol.raises, *(e.value for e in subject.all_exits if e.kind == "raise")]
    raised += [entry.type for each in subject.delegates if each.doc for entry in each.doc.raises]
    named = _EXCEPTION.search(claim.text, found.start(), found.end() + 60)
    if named and not re.search(rf"\b{named[0]}\b", " ".join([*raised, subject.prose])):
        is_implied = named[0] == "AssertionError" and "assert" in subject.code
        return None if is_implied else (f"It does not raise `{named[0]}`.", found.start())
    if not raised and not _MAY_RAISE.search(subject.support):
        return "Nothing in the code raises an exception.", found.start()
    return None


def raised_exits(claim: Claim) -> list[Exit]:
    """Give the exits that raise the exception of a raises entry."""
    if claim.section != "raises" or claim.entry is None:
        return []
    name = re.split(r"[.\\:]", claim.entry.type)[-1]
    raising = (each for each in claim.subject.all_exits if each.kind == "raise")
    return [each for each in raising if re.split(r"[.\\:]", each.value)[-1] == name]


def unrelated_condition(claim: Claim) -> Fault:
    exits = raised_exits(claim)
    # What a handler or an unguarded statement raises has its cause in code that is not known here.
    if not exits or not all(e.conditions and e.conditions[-1].kind == "test" for e in exits):
        return None
    guards = [f"{c.code} {c.clause}" for each in exits for c in each.conditions]
    known = roots(" ".join([*guards, *(f"{each.message} {each.value}" for each in exits)]))
    for family in (_ABSENCE, _MISFIT):
        known |= family if known & family else set()
    if re.search(r"(?:!|\bnot )[\w(]", " ".join(guards)):
        known |= _ABSENCE
    stated = {word for word in roots(claim.text) - (_VAGUE - _ABSENCE) if len(word) > 1}
    if (
        stated
        and not is_foreign([claim.text])
        and not any(is_supported(word, known) for word in stated)
    ):
        return "It shares no word with the exception's conditions or messages.", 0
    return None


def reversed_condition(claim: Claim) -> Fault:
    exits = raised_exits(claim)
    found = claim.find(r"\b(?:if|when) ([^,;]+)")
    if not exits or not found:
        return None
    stated = claim.text[slice(*found.span(1))]
    verdicts = {_agreement(stated, each) for each in exits}
    if False in verdicts and True not in verdicts:
        return "The code raises it in the opposite case.", found.start()
    return None


def _agreement(stated: str, raised: Exit) -> bool | None:
    verdict = agreement(stated, raised.conditions[-1].clause) if raised.conditions else None
    # "Must not be empty" says what should be so, while "not found" says what is.
    is_demand = re.search(r"(?i)must|should|can|may", raised.message)
    if verdict is None and is_negative(raised.message) and not is_demand:
        return agreement(stated, raised.message)
    return verdict
