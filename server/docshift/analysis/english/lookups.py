"""Say whether a search found something, a pattern matched or a collection is empty."""

import re

from docshift.analysis.english.claims import UNSAID, Claim, be, does, opposite
from docshift.analysis.english.expressions import Expression
from docshift.analysis.english.phrases import is_plural, with_article
from docshift.analysis.english.terms import Terms, is_lookup
from docshift.analysis.words import words


def empty(value: Expression, terms: Terms) -> Claim:
    if (claim := found(value, terms))[0].startswith("any "):
        return opposite(claim)
    value_of = terms.values.followed(value)
    if re.fullmatch(r"[_#]+[a-z]+", path := terms.path(value)) and is_plural(path):
        return f"there are no {path.lstrip('_#')}", f"there are any {path.lstrip('_#')}"
    if value_of.name in ("strip", "trim") and value_of.of and not value_of.operands:
        return be(terms.noun(value_of.of), "blank")
    if value_of.name in ("TrimSpace", "trim") and len(value_of.operands) == 1:
        return be(terms.noun(value_of.operands[0]), "blank")
    return be(terms.noun(value), "empty")


def matched(call: Expression, terms: Terms) -> Claim:
    """Say whether a regular expression matches."""
    name, pattern = call.name.lower(), call.of
    if pattern is None or name not in ("test", "match", "fullmatch", "matchstring", "ismatch"):
        return UNSAID
    is_pattern = re.search(r"\b(re|regexp?|pattern)\b", " ".join(words(pattern.name)))
    if (is_pattern or pattern.node.type == "regex") and len(call.operands) == 1:
        named = terms.path(pattern)
        what = f"`{named}`" if named[:1].isalpha() else "the expected pattern"
        return does(terms.noun(call.operands[0]), "match", what)
    if pattern.name == "re" and len(call.operands) > 1:
        return does(terms.noun(call.operands[1]), "match", "the expected pattern")
    return UNSAID


def found(value: Expression, terms: Terms) -> Claim:
    """Say whether the lookup that gave a value found something."""
    call = terms.values.source(value)
    if call and call.name == "useContext" and len(call.operands) == 1:
        context = terms.noun(call.operands[0])
        return (f"{context} has a value", f"{context} has no value") if context else UNSAID
    if not call or not is_lookup(call) or (call.of and call.of.name == "re"):
        return UNSAID
    thing, key = terms.looked_up(value) or _stored(call), terms.key(call)
    if call.name.lower() == "get" and len(call.operands) == 1 and call.of and not thing:
        whole = terms.noun(call.of)
        if whole and key:
            return f"{whole} has a value for {key}", f"{whole} has no value for {key}"
    if is_plural(thing):
        return f"any {thing} are found", f"no {thing} are found"
    if thing and key and "by" in words(call.name):
        return f"{with_article(thing)} is found for {key}", f"no {thing} is found for {key}"
    if thing:
        return be(f"the {thing}", "found")
    callee = terms.callee(call) if words(call.name)[1:] else ""
    return (f"{callee} finds a match", f"{callee} finds nothing") if callee else UNSAID


def _stored(call: Expression) -> str:
    """Give "article" for `findArticleById` and for `articleRepository.findById`."""
    store = " ".join(words(call.of.name)) if call.of else ""
    stored = re.fullmatch(r"(.+?) (?:repository|repo|dao|store|query service)", store)
    named = re.fullmatch(r"\w+ (?:(.+?) )?by .*", " ".join(words(call.name)))
    thing = named and (named[1] or (stored[1] if stored else ""))
    return thing if thing and thing not in ("one", "first", "all", "top") else ""
