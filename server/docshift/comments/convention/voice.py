"""The mood, capitals and full stops of a repository's sentences."""

import re

from docshift.comments.doc import Traits
from docshift.comments.formats.convention import Convention

# Verbs that often open a summary and are seldom its subject.
_VERBS = """
abort accept activate add adjust allow analyze append apply approve archive assert assign attach
attempt authenticate authorize begin bind bootstrap build calculate call cancel capture cast change
check choose clamp clean clear clone close collect combine commit compare compile compress compute
configure confirm connect construct consume convert copy count create cut deactivate declare decode
decorate decrement decrypt define delete describe deserialize destroy detach detect determine
disable dispatch display dispose download draw drop dump edit emit enable encode encrypt enqueue
ensure escape evaluate execute expand export expose extend extract fetch fill filter find finish fix
flatten flush follow format forward gather generate get give grant group handle hash hide implement
import increment indicate initialize inject insert install instantiate intercept interpolate
invalidate invoke iterate join launch limit listen load locate log look make map mark match merge
modify mount move multiply navigate normalize notify obtain open override parse pass perform persist
pop populate post prepare prevent print process produce prompt provide publish push put raise read
receive redirect reduce refresh register reject release reload remove rename render replace report
represent reset resize resolve respond restore resume retain retrieve retry return reverse revoke
rotate run sanitize save scan schedule search seed select send serialize set show skip sort specify
split start stop store strip submit subscribe subtract swap sync synchronize take tell terminate
test throw toggle transform translate traverse trigger trim truncate try turn unescape unfollow
unregister unsubscribe unwrap update upload use validate verify visit wait walk wrap write yield
"""


def third_person(verb: str) -> str:
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "ch", "sh")) else "s")


_ARTICLES = ("a", "an", "the")
_TO_THIRD = {verb: third_person(verb) for verb in _VERBS.split()}
_TO_IMPERATIVE = {third: verb for verb, third in _TO_THIRD.items()}
# "Set of names" opens with a noun, and "Implement this method" addresses the reader.
_OPENING = re.compile(r"([A-Za-z][a-z]+)\b(?= (?!of\b|cases?\b|this method\b))")
# A second verb, straight after the first or before its own object.
_SECOND = re.compile(
    r"^( and | or )([a-z]+)\b|( and | or |, (?:then )?)([a-z]+)(?= (?:an?|the|it|its|them)\b)"
    r"|( and | or )(returns?|adds?|saves?|sends?|removes?|creates?|renders?)\b(?! (?:value|type))"
)
# Words that are no verbs, though an article may follow them.
_NO_VERB = re.compile(
    r"\w+(?:ed|ing|ly)|about|after|all|always|as|at|before|both|by|can|does|for|from|given|has|if|in"
    r"|is|just|like|not|on|once|only|perhaps|should|unless|unlike|was|when|where|whether|while|with"
)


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


def is_verb(word: str) -> bool:
    return word in _TO_THIRD


def voice_summary(text: str, convention: Convention, name: str = "") -> str:
    if convention.starts_with_name:  # The name keeps its case, and is the verb's subject.
        text = _punctuate(_in_mood(text, True), False, convention.period)
        first = text.partition(" ")[0]
        if first in _ARTICLES:
            return f"{name} is {text}"
        if re.match(r"(?:\w+ ){1,3}?(?:for|of|that) ", text) and not first.endswith("s"):
            return f"{name} is the {text}"
        return f"{name} {text}" if first.endswith("s") else f"{name}: {text}"
    if convention.third_person is not None:
        text = _in_mood(text, convention.third_person)
    return _punctuate(text, convention.capital, convention.period)


def without_name(summary: str, name: str) -> str:
    """Turn "Open reads a file" into "Reads a file", and "File is a handle" into "A handle"."""
    opening = re.match(
        rf"(?:An? )?`?{re.escape(name)}`? (?:is (?=an? |the )|(?=[a-z]+s ))", summary
    )
    if opening is None:
        return summary
    rest = summary[opening.end() :]
    first = rest.partition(" ")[0]
    if first in ("is", "as", "has", "was", "its", "this") or (
        is_verb(name.lower()) and first not in (*_TO_IMPERATIVE, *_ARTICLES)
    ):
        return summary  # as in "Sort items by size"
    return rest[0].upper() + rest[1:]


def voice_remark(text: str, convention: Convention) -> str:
    """A remark describes, so it stays in the third person under an imperative summary."""
    if text and convention.starts_with_name:
        return "It " + _punctuate(text, False, True)
    return _punctuate(text, True, True)


def _in_mood(text: str, third: bool) -> str:
    """Conjugate the verb that opens a sentence, and those that "and" or "or" join to it."""
    moods = _TO_THIRD if third else _TO_IMPERATIVE

    def second(match: re.Match[str]) -> str:
        link, word = (group for group in match.groups() if group)
        return link + moods.get(word, word)

    if (opening := _OPENING.match(text)) is None:
        return text
    word, rest = opening[1].lower(), text[opening.end() :]
    verb = moods.get(word)
    if not verb and rest.split(" ")[1] in _ARTICLES and not _NO_VERB.fullmatch(word):
        if third and not re.search(r"[^su]s$", word):
            verb = third_person(word)
        elif not third and re.search(r"[^su]s$", word):
            verb = re.sub(r"(?:(?<=ss|sh|ch)e|(?<=x)e)?s$", "", re.sub(r"ies$", "y", word))
    return verb + _SECOND.sub(second, rest) if verb else text


def voice_entry(text: str, convention: Convention) -> str:
    return _punctuate(text, convention.entry_capital, convention.entry_period)


def _punctuate(text: str, capital: bool, period: bool) -> str:
    # Names such as `toJSON`, `URL` and `True` keep their case.
    if re.match(r"(?!True|False|None)[A-Za-z][a-z]*(\s|[.,]?$)", text):
        text = (text[0].upper() if capital else text[0].lower()) + text[1:]
    if not text or text.endswith(("...", "?")):
        return text
    return text.rstrip(".!") + ("." if period else "")
