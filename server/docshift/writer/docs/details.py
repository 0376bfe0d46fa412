"""Ask for a second sentence where the doc would only repeat the signature.

The calls decide what it may claim: it must open with a verb that one of them has in its name.
"""

import re
from dataclasses import replace

from docshift.analysis.facts import Call
from docshift.analysis.words import words
from docshift.comments.convention.voice import third_person
from docshift.models.interface import Slot
from docshift.verify.subject import Subject
from docshift.verify.support import is_supported, unsupported_words
from docshift.verify.verifier import refute
from docshift.verify.vocabulary import GENERIC, root, roots, synonyms
from docshift.writer.docs.prompt import DETAIL_SLOT, abridged

_LEADS = 2
# Verbs in the names of calls that a caller would want to know about, the most telling first.
_TELLING = """
hash encrypt sign sanitize escape commit save delete remove insert send publish emit fire dispatch
notify invalidate refetch redirect navigate cache sort filter limit validate verify encode
decode parse trim strip truncate round clamp write read upload download clear reset cancel merge
""".split()  # noqa: SIM905
_MAX_WORDS = 16
_COLLECTION = re.compile(r"(?:Map|Set|List|Table|Reader|Writer|Builder)$")  # as in `new HashMap()`


def says_more(text: str, subject: Subject) -> bool:
    """Whether a text has at least two words that the signature does not account for."""
    symbol = subject.symbol
    params = (f"{each.name} {each.type}" for each in symbol.params)
    signature = roots(" ".join([symbol.qualified_name, symbol.return_type, *params]))
    return sum(not is_supported(word, signature) for word in roots(text) - GENERIC) > 1


def detail_slots(subject: Subject, said: str) -> dict[str, Slot]:
    """Give a slot for each verb with which the sentence could open, by that verb."""
    if subject.facts.abstract or abridged(subject.facts.code) != subject.facts.code:
        return {}
    if subject.symbol.kind == "class":
        is_data = all(member.kind == "constructor" for member in subject.symbol.members)
        has_fields = len(subject.facts.code.splitlines()) > 3
        leads = ["Holds"] if is_data and has_fields else []
    else:
        known = roots(f"{subject.symbol.name} {said}")
        used = {word for call in _certain_calls(subject) for word in words(call.name)[:1]}
        verbs = (verb for verb in _TELLING if verb in used and not synonyms(root(verb)) & known)
        leads = [third_person(verb).title() for verb in verbs][:_LEADS]
    return {lead: replace(DETAIL_SLOT, cue=f"{DETAIL_SLOT.cue} {lead}") for lead in leads}


def is_sound(detail: str, said: str, subject: Subject) -> bool:
    """A doc can do without this sentence, so every word of it must come from the code."""
    if not 3 <= len(detail.split()) <= _MAX_WORDS or refute(detail, "summary", None, subject):
        return False
    if not roots(detail) - GENERIC - roots(said):
        return False
    has_condition = re.search(r"\b(?:if|when|unless|only|before|after)\b", detail)
    return not has_condition and all(at == 0 for _, at in unsupported_words(detail, subject))


def _certain_calls(subject: Subject) -> list[Call]:
    """List the calls that are under no condition, and are named for what they do."""
    return [
        call
        for call in subject.facts.calls
        if not (call.conditions or call.name.isupper() or _COLLECTION.search(call.name))
    ]
