"""Whether an entry's text is evidently about its own parameter or result.

People paraphrase, so a text that fails may be true. A model's is too often about something else.
"""

import re

from docshift.analysis.words import words
from docshift.comments.doc import Entry
from docshift.verify.claim import Claim
from docshift.verify.kinds import kind_of_noun, kinds_of_type, phrase_words, result_kinds
from docshift.verify.subject import Subject
from docshift.verify.support import is_supported
from docshift.verify.vocabulary import root, roots

_ANYTHING = roots("data element item object result value")
_QUANTITIES = roots("""
code delay depth duration factor height id identifier level limit line maximum minimum offset page
percentage port position rate ratio size threshold time timeout value weight width year
""")
_PREDICATE = re.compile(r"^_*(?:is|has|can|should)[A-Z_]|[a-z](?:Has|Matches|Satisfies)$")
_RECEIVER = re.compile(r"^(?:await |new )?[\w$.]*\.(?=[\w$]+\()")
_COLLECTION = re.compile(r"(?i)\[|list|array|set\b|seq|iter|collection|stream|tuple|\.\.\.")


def is_on_topic(text: str, section: str, entry: Entry, subject: Subject) -> bool:
    claim = Claim(text, section, entry, subject)
    phrase = phrase_words(claim.prose)
    if not phrase or re.match(r"\s*(?:returns )?\s*(?:true|false|whether|if|#)", claim.prose):
        return True
    if section == "returns":
        return not _is_an_argument(claim) and _is_about_result(phrase, subject)
    return _is_about_param(phrase, claim) if section == "params" else True


def guessed_purpose(text: str, entry: Entry, subject: Subject) -> int | None:
    """Find "to create" in "The element to create", unless the code does that to this parameter.

    It does if that is the function's own verb and this is its object, or if a call of that name
    takes the parameter.
    """
    claim, symbol = Claim(text, "params", entry, subject), subject.symbol
    found = claim.find(r" to (?:be )?(?!an?\b|the\b|which\b)([a-z]+)")
    if not found or not (param := claim.param):
        return None
    verb, name = root(found[1]), words(symbol.name)
    is_object = symbol.param_names[:1] == [param.name] or roots(param.name) & roots(symbol.name)
    if is_object and name and is_supported(verb, {root(name[0])}):
        return None
    if found[1] in ("check", "test") and _PREDICATE.search(symbol.name):
        return None
    mention = re.compile(rf"(?<![\w$]){re.escape(param.name)}\b")
    takers = (
        call.name
        for call in subject.facts.calls
        if any(map(mention.search, [call.receiver, *(code for _, code in call.arguments)]))
    )
    return None if is_supported(verb, roots(" ".join(takers))) else found.start()


def _is_an_argument(claim: Claim) -> bool:
    """Whether a result is called "the user's ID" where `id` is a parameter that is not returned."""
    symbol, bare = claim.subject.symbol, re.fullmatch(r"the (?:\w+'s )?(\w+)\.?", claim.prose)
    if not bare or bare[1] not in symbol.param_names:
        return False
    outside_calls = " ".join(each.value.partition("(")[0] for each in claim.subject.results)
    is_named = root(bare[1]) in roots(re.split("By|_by_", symbol.name)[0])
    return not is_named and not re.search(rf"\b{bare[1]}\b", outside_calls)


def _is_about_result(phrase: list[str], subject: Subject) -> bool:
    declared, noun = subject.symbol.return_type, phrase[-1]
    if noun == "instance" and declared and phrase[-2:-1] not in (["this"], ["new"], ["an"]):
        return any(is_supported(root(word), roots(declared)) for word in phrase)
    values = [_RECEIVER.sub("", each.value).partition("(")[0] for each in subject.results]
    known = roots(" ".join([declared, subject.symbol.name, subject.evidence.result, *values]))
    if kind := kind_of_noun(noun):
        is_promise = kind == "promise" and subject.symbol.asynchronous
        is_list = kind == "list" and _COLLECTION.search(declared)
        return bool(kind in result_kinds(subject) or is_promise or is_list or root(noun) in known)
    is_typed = bool(kinds_of_type(declared))  # A `str` or a `list` may stand for anything.
    return is_typed or "#" in noun or root(noun) in _ANYTHING or is_supported(root(noun), known)


def _is_about_param(phrase: list[str], claim: Claim) -> bool:
    if (param := claim.param) is None:
        return True
    symbol, noun, own = claim.subject.symbol, phrase[-1], roots(f"{param.name} {param.type}")
    if kind := kind_of_noun(noun):
        is_class = re.fullmatch(r"\*?[A-Z][a-z]\w+", param.type) and not kinds_of_type(param.type)
        is_list = kind == "list" and _COLLECTION.search(param.type)
        return bool(not is_class or is_list or is_supported(root(noun), own))
    is_quantity = root(noun) in own or roots(claim.prose) & _QUANTITIES
    if kinds_of_type(param.type) == {"number"} and not is_quantity:
        return False
    if re.fullmatch(r"(?:an?|the) (?:object|value|data)\.?", claim.prose):
        return root(noun) in roots(param.name)
    others = roots(" ".join(name for name in symbol.function.param_names if name != param.name))
    if root(noun) in roots(param.name):
        return True
    # An `ArticleFavorite` is a favorite, and no article.
    qualifiers = roots(" ".join(re.findall(r"[A-Z][a-z]+(?=[A-Z])", param.type)))
    return root(noun) not in (others - own) | (qualifiers if len(param.name) > 3 else set())
