"""The mood, capitals and full stops of a repository's sentences."""

import re

from docshift.comments.doc import Traits
from docshift.comments.formats.convention import Convention

# Verbs that often open a summary and are seldom its subject.
_VERBS = """
accept add adjust allow append apply assert assign attach begin bind build calculate call cancel
change check choose clean clear clone close collect combine compare compile compute configure
connect construct convert copy count create cut decode decorate define delete describe detect
determine disable dispatch display draw emit enable encode ensure escape evaluate execute expand
extend extract fetch fill filter find finish fix flush format generate get give handle implement
indicate initialize insert invoke iterate join load log look make map mark match merge move
normalize notify open parse perform pop prepare print process produce provide push put raise read
receive register release remove render replace report represent reset resolve restore retrieve
return run save scan schedule search select send serialize set show skip sort split start stop
store strip take tell test throw transform translate traverse trigger try turn unwrap update use
validate verify visit wait walk wrap write yield
analyze attempt cast clamp declare decrement group increment interpolate limit locate modify
obtain prevent refresh reject retain rotate specify subscribe swap toggle trim unescape unregister
"""


def _third_person(verb: str) -> str:
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "ch", "sh")) else "s")


_TO_THIRD = {verb: _third_person(verb) for verb in _VERBS.split()}
_TO_IMPERATIVE = {third: verb for verb, third in _TO_THIRD.items()}
# "Set of names" opens with a noun, and "Implement this method" addresses the reader.
_OPENING = re.compile(r"([A-Za-z][a-z]+)\b(?= (?!of\b|cases?\b|this method\b))")
# A second verb, straight after the first or before its own object.
_SECOND = re.compile(r"^( and | or )([a-z]+)\b|( and )([a-z]+)(?= (?:an?|the|it|its|them)\b)")


def observe_voice(summary: str, entries: list[str]) -> Traits:
    traits: Traits = {}
    if summary[:1].isalpha():
        traits["capital"] = summary[0].isupper()
        traits["period"] = summary.endswith((".", "!", "?"))
    opening = _OPENING.match(summary)
    if opening and ((verb := opening[1].lower()) in _TO_THIRD or verb in _TO_IMPERATIVE):
        traits["third_person"] = verb in _TO_IMPERATIVE
    if entry := next((text for text in entries if text[:1].isalpha()), None):
        traits["entry_capital"] = entry[0].isupper()
        traits["entry_period"] = entry.endswith(".")
    return traits


def voice_summary(text: str, convention: Convention) -> str:
    if convention.starts_with_name:  # The name keeps its case, and is the verb's subject.
        return text.rstrip(".") + ("." if convention.period else "")
    moods = _TO_THIRD if convention.third_person else _TO_IMPERATIVE
    opening = _OPENING.match(text)
    if opening and convention.third_person is not None and (verb := moods.get(opening[1].lower())):

        def second(match: re.Match[str]) -> str:
            word = match[2] or match[4]
            return (match[1] or match[3]) + moods.get(word, word)

        text = verb + _SECOND.sub(second, text[opening.end() :])
    return _punctuate(text, convention.capital, convention.period)


def voice_entry(text: str, convention: Convention) -> str:
    return _punctuate(text, convention.entry_capital, convention.entry_period)


def _punctuate(text: str, capital: bool, period: bool) -> str:
    # Names such as `toJSON`, `URL` and `True` keep their case.
    if re.match(r"(?!True|False|None)[A-Za-z][a-z]*(\s|[.,]?$)", text):
        text = (text[0].upper() if capital else text[0].lower()) + text[1:]
    if not text or text.endswith(("...", "?")):
        return text
    return text.rstrip(".!") + ("." if period else "")
