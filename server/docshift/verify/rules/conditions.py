"""Conditions that the code does not have, or has the other way round."""

import re

from docshift.verify.claim import Claim, Fault
from docshift.verify.clauses import NEGATION, is_negative
from docshift.verify.kinds import can_be_boolean
from docshift.verify.rules.exceptions import raised_exits
from docshift.verify.vocabulary import GENERIC, roots

_CONDITION = (
    r"(?<!as )(?<!even )(?<!called )"
    r"\b(?:if(?! any| present| set| possible| you)|unless|otherwise)\b"
    r"|(?:^|\bonly |, |(?<=null )|(?<=none )|(?<=nil ))when\b"
)
# A branch, a comparison, or a call of the standard libraries that holds one.
_BRANCH = re.compile(
    r"(?i)\b(?:if|else|unless|when|switch|case|match|while|until|for|try|rescue|and|or|not|in|is"
    r"|instanceof|otherwise|assert|min|max|get|pop|del|delete|remove|discard|getattr|setdefault)\b"
    r"|\?|&&|\|\||[=!<>]=|\s[<>]\s|!\w|find|filter|search|index_?of|default|orelse|exist|absent"
    r"|throw|raise|replace|compare|cache|once|require"
)
_TEST = r"\b(?:(true|false)\s+(?:if|when)|whether|(?:check|test|determine|see|get)s? if)\b([^,;]*)"
_COMPARISON = re.compile(r"\(?([^<>=&|!?]+?) *([<>])=? *([^<>=&|!?]+?)\)?")
_MORE, _LESS = "greater|more|larger|longer|higher|bigger", "less|fewer|smaller|shorter|lower"
_COMPARATIVE = re.compile(
    rf"\b(?:(?P<more>(?:{_MORE}) than|exceeds|above|at least)|(?:{_LESS}) than|below|at most)\b"
)


def no_branch(claim: Claim) -> Fault:
    subject = claim.subject
    if claim.section not in ("summary", "returns") or not subject.is_function:
        return None
    found = claim.find(_CONDITION)
    if (
        not found
        or subject.facts.abstract
        or subject.symbol.wrapped
        or _BRANCH.search(subject.support)
    ):
        return None
    if (claim.find(_TEST) or not found.start()) and can_be_boolean(subject):
        return None
    return "The code has no condition.", found.start()


def negation(claim: Claim) -> Fault:
    """Refuse "whether it is not empty" of `is_empty`, and "whether it is empty" of `not_empty`."""
    name = claim.subject.name_roots
    found = claim.find(_TEST) if claim.section in ("summary", "returns") else None
    if not found or not name or not claim.subject.symbol.returns:
        return None
    clause = found[2].replace(" or not", "")
    if re.search(r"\b(?:and|or|but|that|which|with|if)\b", clause) or name[-1] not in roots(clause):
        return None
    if name[0] not in roots("is has can should not no non contains exists"):
        return None
    # Only a negation just before the word that the name tests is surely about it.
    tested = name[1] if name[0] in ("can", "should") and name[1:] else name[-1]
    last = re.search(rf"((?:{NEGATION})[ -](?:an? |be |been )?)?\b{tested}", clause)
    if not last or (not last[1] and re.search(NEGATION, clause)):
        return None
    if (bool(last[1]) != (found[1] == "false")) != is_negative(" ".join(name)):
        return f"It says the reverse of `{claim.subject.symbol.name}`.", found.start()
    return None


def without(claim: Claim) -> Fault:
    """Refuse "with descriptions" of `print_no_desc`, and "without" of `print_with_desc`."""
    name = re.search(r"\b(no|without|with) (\w{3,})", " ".join(claim.subject.name_roots))
    if not name or claim.section not in ("summary", "returns"):
        return None
    reverse = "without" if name[1] == "with" else "with|including"
    found = claim.find(rf"\b(?:{reverse}) (?:an? |the |its )?{name[2]}")
    return (
        (f"It says the reverse of `{claim.subject.symbol.name}`.", found.start()) if found else None
    )


def comparison(claim: Claim) -> Fault:
    """Refuse "`size` is less than `limit`" where the test is `size > limit`."""
    said = list(_COMPARATIVE.finditer(claim.prose))
    test, holds = _only_test(claim)
    if len(said) != 1 or not (code := _COMPARISON.fullmatch(test)) or claim.find(NEGATION):
        return None
    left, right = (roots(side) - GENERIC for side in (code[1], code[3]))
    before, after = roots(claim.text[: said[0].start()]), roots(claim.text[said[0].end() :])
    left, right = left - right, right - left
    in_order, swapped = bool(left & before or right & after), bool(right & before or left & after)
    if in_order != swapped and (bool(said[0]["more"]) == (code[2] == ">")) != (in_order == holds):
        return f"The code tests `{test}`.", said[0].start()
    return None


def _only_test(claim: Claim) -> tuple[str, bool]:
    """Give the one test that a sentence is about, and whether it is about the test holding."""
    exits, results = raised_exits(claim), claim.subject.results
    if len(exits) == 1 and exits[0].conditions:
        return exits[0].conditions[-1].code, not exits[0].conditions[-1].negated
    found = claim.find(_TEST) if claim.section in ("summary", "returns") else None
    if found and len(results) == 1:
        return results[0].value, found[1] != "false"
    return "", True
