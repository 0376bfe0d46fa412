"""What a sentence says that a function returns."""

import re

from docshift.analysis.words import words
from docshift.verify.claim import Claim, Fault
from docshift.verify.clauses import agreement
from docshift.verify.kinds import (
    can_be_boolean,
    head_of,
    kind_of_noun,
    kinds_of_type,
    phrase_words,
    result_kinds,
)
from docshift.verify.subject import Subject
from docshift.verify.vocabulary import root

_NOTHING = r"\s*(?:nothing|none|void|undefined|no |without|immediately|early|when|once|after|if)"
_RESPONSE = r".*\b(?:[1-5]\d\d|status|response|json|error)\b"
_MAKES_TEXT = re.compile(r"(?i)format|printf|str(?:ing)?\(|\bf[\"']|[$#]\{|to_s|fixed|itoa|join")
_AN_ERROR = r"(?:^|\b(?:or|and|returns?) )(?:an|any) error\b(?! (?:message|code|string|handler))"
_ONE_OBJECT = re.compile(
    r"(?:(?:Optional|Promise)[<\[]|\()?\*?([A-Z]\w*)(?:[>\]?]|, error\)| \| (?:None|null))?"
)
_AS_KIND = r"\b(?:as|into|to) an? (?:[\w-]+ )?(?:list|array|string|dict|number|int|float|bool)"


def no_result(claim: Claim) -> Fault:
    subject, symbol = claim.subject, claim.subject.symbol
    is_unknown = subject.facts.abstract and not symbol.return_type
    if not claim.returns or not symbol.void or is_unknown or symbol.wrapped:
        return None
    rest = claim.prose[claim.returns.end() :]
    responds = any(each.kind == "respond" for each in subject.all_exits)
    is_promise = symbol.asynchronous and "promise" in rest
    if re.match(_NOTHING, rest) or is_promise or (responds and re.match(_RESPONSE, rest)):
        return None
    return "The function returns nothing.", claim.returns.start("verb")


def result_kind(claim: Claim) -> Fault:
    if (start := claim.result_start) is None or claim.find(_AS_KIND, start):
        return None
    subject, noun = claim.subject, head_of(claim.prose[start:])
    stated, actual = kind_of_noun(noun) or _kind_of_values(noun, subject), result_kinds(subject)
    if not stated or not actual or stated in actual or root(noun) in subject.name_roots:
        return None
    if stated == "promise" and (subject.symbol.asynchronous or subject.symbol.return_type):
        return None
    if "string" in actual and claim.find(r"\b(?:json|encoded|serialized|separated)\b", start):
        return None
    if stated == "number" and "string" in actual and _MAKES_TEXT.search(subject.code):
        return None
    if claim.find(r"\b(?:and|or)\b", start) and (
        len(actual) > 1 or actual & {"list", "dictionary"}
    ):
        return None
    kinds = " or ".join(sorted(actual))
    return f'The result is of the kind {kinds}, and "{noun}" is not.', claim.prose.find(noun, start)


def _kind_of_values(noun: str, subject: Subject) -> str:
    """Give the kind of a "quote", where there is a parameter `quotes: dict[str, float]`."""
    for param in subject.symbol.params:
        if param.name == noun + "s" and kinds_of_type(param.type) == {"dictionary"}:
            return min(kinds_of_type(param.type[:-1].rpartition(",")[2]), default="")
    return ""


def one_as_many(claim: Claim) -> Fault:
    """Refuse "a list of users" where the declared result is one `User`."""
    if (start := claim.result_start) is None:
        return None
    found = re.match(
        r"(?:an?|the) (?:list|array|slice) of (?:all )?(?:the )?(.+)", claim.prose[start:]
    )
    single = _ONE_OBJECT.fullmatch(claim.subject.symbol.return_type)
    noun = head_of(found[1]) if found else ""
    if single and noun == words(single[1])[-1] + "s":
        return f"It returns one `{single[1]}`, not a list.", start
    return None


def not_boolean(claim: Claim) -> Fault:
    if (start := claim.result_start) is None or not claim.subject.symbol.returns:
        return None
    found = re.match(r"\s*(?:(?:true|false)\s+(?:if|when)|whether)\b", claim.prose[start:])
    is_several = "," in claim.subject.symbol.return_type or "list" in result_kinds(claim.subject)
    if found and not can_be_boolean(claim.subject) and not (is_several and claim.find(",|and")):
        return "The result is not a boolean.", start
    return None


def not_a_test(claim: Claim) -> Fault:
    """Refuse "checks whether" of a function that gives something else, and cannot fail."""
    subject = claim.subject
    found = claim.section == "summary" and claim.find(r"^\s*(?:check|test)s? (?:if|whether)\b")
    if not found or not subject.symbol.returns or claim.returns or claim.find(r"\b(?:and|then)\b"):
        return None
    may_fail = subject.facts.nullable or any(
        e.kind != "return" or e.shape == "error" for e in subject.all_exits
    )
    if may_fail or "error" in subject.symbol.return_type or can_be_boolean(subject):
        return None
    return "The result is not a boolean.", 0


def only_error(claim: Claim) -> Fault:
    subject = claim.subject
    if not subject.language.results.errors_as_results or subject.symbol.return_type != "error":
        return None
    responds = any(each.kind == "respond" for each in subject.all_exits)
    if claim.returns and not responds and not claim.find(r"err|nil|fail|result|#|\bit\b"):
        return "Its only result is an error.", claim.returns.start("verb")
    return None


def markup_as_data(claim: Claim) -> Fault:
    if (start := claim.result_start) is None or result_kinds(claim.subject) != {"markup"}:
        return None
    phrase = set(phrase_words(claim.prose[start:]))
    if phrase & {"object", "data", "props", "properties"} and not phrase & {"jsx", "react"}:
        return "The result is markup, not data.", start
    return None


def copy_or_self(claim: Claim) -> Fault:
    if (start := claim.result_start) is None or not claim.subject.results:
        return None
    shapes = {each.shape for each in claim.subject.results}
    if shapes == {"self"} and re.match(
        r"(?:an? |the )?(?:\w+ )?(?:copy|clone)\b|a new\b", claim.prose[start:]
    ):
        return "It returns the object itself, not a new one.", start
    is_self = re.match(r"(?:self|itself|this)(?:[,.]|$| for chaining)", claim.prose[start:])
    if is_self and not shapes & {"self", "unknown"}:
        return "It does not return the object itself.", start
    return None


def no_error(claim: Claim) -> Fault:
    subject = claim.subject
    if (start := claim.result_start) is None or not subject.language.results.errors_as_results:
        return None
    found = re.search(_AN_ERROR, claim.prose[start:])
    responds = any(each.kind == "respond" for each in subject.all_exits)
    gives_function = any(each.shape == "function" for each in subject.results)
    if found and not (responds or gives_function or "err" in subject.symbol.return_type.lower()):
        return "None of its results is an error.", start + found.start()
    return None


def swapped_literal(claim: Claim) -> Fault:
    """Refuse "true if X" where the code returns false if X, and the reverse."""
    found = claim.result_start is not None and claim.find(r"\b(true|false)\s+(?:if|when) ([^,;.]+)")
    if not found:
        return None
    stated, results = claim.text[slice(*found.span(2))], claim.subject.results
    shapes = {each.shape for each in results}
    if len(results) == 1 and shapes in ({"true"}, {"false"}) and found[1] not in shapes:
        return f"It never returns {found[1]}.", found.start()
    for each in results:
        if each.shape in ("true", "false") and len(each.conditions) == 1:
            agrees = agreement(stated, each.conditions[0].clause)
            if (
                agrees is not None
                and agrees != (each.shape == found[1])
                and (agrees or len(results) == 2)
            ):
                return f"It returns {each.shape} if {each.conditions[0].clause}.", found.start()
    return None
