"""What a sentence says of a result that is null or empty."""

import re

from docshift.syntax.language import Language
from docshift.verify.claim import Claim, Fault

_NULL = r"none|null|nil|undefined"
_NULL_RESULT = re.compile(
    rf"(?:^|\b(?P<link>or|otherwise|else|returns?|returning),? |[,;] )\s*(?P<word>{_NULL})\b"
    r"(?!-| (?:of|values?|bytes?|char\w*|literals?|nodes?)\b)"
    r"(?P<condition>\s+(?:if|when|otherwise))?"
)
_OPEN_CONDITION = re.compile(r"\b(?:if|whether|when|unless|that|is|are)\b[^,;]*$")
# Lookups of the standard libraries that give null for what is missing.
_MAY_GIVE_NULL = re.compile(
    rf"(?i)\b(?:{_NULL}|optional|nullable)\b|[?&]\.|OrNull|OrDefault|querySelector|ById\("
    r"|\.(?:get|find\w*|match|fullmatch|search|exec|pop|shift|poll|peek|first|last|at|getenv)\b"
)
_MAY_BE_EMPTY = re.compile(
    r"(?i)empty|\[\]|\{\}|\"\"|''|\b(?:for|filter|select|map|where|find_?all|split|join|make)\b"
    r"|(?:list|set|dict|map|array|tuple)(?:<.*>)?\("
)


def null_words(language: Language) -> set[str]:
    """Give the language's words for a missing value, which its grammar has as kinds of node."""
    kinds = (*_NULL.split("|"), "null_literal")
    named = (kind for kind in kinds if language.grammar.id_for_node_kind(kind, True))
    return {kind.removesuffix("_literal") for kind in named}


def _null_result(claim: Claim) -> tuple[str, int] | None:
    """Find where a text offers null as a result. "True if it is empty or null" does not."""
    if (start := claim.result_start) is None:  # A summary may offer it without saying "returns".
        tail = claim.find(rf", or (?:{_NULL}) (?:if|when)\b")
        if not tail or claim.section != "summary":
            return None
        start = tail.start()
    result = claim.prose[start:]
    for found in _NULL_RESULT.finditer(result):
        is_in_condition = found["link"] in ("or", None) and (
            _OPEN_CONDITION.search(result, 0, found.start())
            or re.match(r"\s*(?:true|false|whether)\b", result)
        )
        if found["condition"] or not is_in_condition:
            return claim.text[start:][slice(*found.span("word"))], start + found.start()
    return None


def never_null(claim: Claim) -> Fault:
    subject = claim.subject
    if not (found := _null_result(claim)) or subject.symbol.void:
        return None
    word, start = found
    if any(each.shape == "none" for each in subject.results) or re.search(
        r"\berror\)?$", subject.symbol.return_type
    ):
        return None
    if re.match(r"(?:\w+\.)*Optional\w*<", subject.symbol.return_type):
        return f"It returns an empty Optional, never {word}.", start
    if subject.facts.nullable is False:
        return f"It never returns {word}.", start
    body = subject.support.replace(subject.symbol.name, "")
    if not subject.facts.nullable and not _MAY_GIVE_NULL.search(body):
        return f"Nothing in the code shows that it can return {word}.", start
    return None


def wrong_null(claim: Claim) -> Fault:
    subject = claim.subject
    ours = null_words(subject.language)
    for found in re.finditer(
        r"\b(?:(?<=[a-z] )None|nil)\b|\b(?:or|is|returns?) `*(?:null|undefined)\b", claim.text
    ):
        word = re.split("[ `]", found[0])[-1]
        is_plain_english = word == "undefined" and found[0].startswith("is")
        if ours and not is_plain_english and word.lower() not in ours | subject.support_roots:
            return f'This language has no "{word}".', found.start()
    if len(ours) > 1 and (result := _null_result(claim)):
        given = {each.value or "undefined" for each in subject.results if each.shape == "none"}
        is_clear = all(each.shape != "unknown" for each in subject.results)
        if (
            given
            and result[0].lower() not in given
            and (is_clear or not re.search(rf"\b{result[0]}\b", subject.support))
        ):
            return f"It returns {min(given)}, not {result[0]}.", result[1]
    return None


def can_be_null(claim: Claim) -> Fault:
    found = claim.result_start is not None and claim.find(rf"\bnever (?:returns )?\s*({_NULL})\b")
    is_single = "," not in claim.subject.symbol.return_type
    if found and is_single and any(each.shape == "none" for each in claim.subject.results):
        return f"It can return {found[1]}.", found.start()
    return None


def never_empty(claim: Claim) -> Fault:
    subject = claim.subject
    if (start := claim.result_start) is None or subject.facts.abstract:
        return None
    found = re.search(
        r"(?:^|\bor |\breturns? |\botherwise |[,;] )(?:an? |the )?empty \w+ (?:if|when|otherwise)\b"
        r"|\bor an empty \w+",
        claim.prose[start:],
    )
    if not found or _OPEN_CONDITION.search(claim.prose, start, start + found.start()):
        return None
    if any(each.shape == "empty" for each in subject.all_exits):
        return None
    body = subject.support.replace(subject.symbol.return_type, "")
    gives_null = any(each.shape == "none" for each in subject.results)
    if gives_null or not _MAY_BE_EMPTY.search(body):
        return "Nothing in the code gives an empty result.", start + found.start()
    return None
