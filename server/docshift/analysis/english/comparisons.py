"""Put a comparison in English."""

import re

from docshift.analysis.english.claims import UNSAID, Claim, be, does, opposite
from docshift.analysis.english.expressions import Expression
from docshift.analysis.english.lookups import empty, found, matched
from docshift.analysis.english.predicates import instance_of, member_of
from docshift.analysis.english.terms import Terms

_DENIED = {"!=": "==", "!==": "===", "is not": "is", "not in": "in", ">=": "<", "<=": ">"}
_MIRRORED = {"<": ">", ">": "<"}
_ORDERS = {"<": ("less than", "at least"), ">": ("greater than", "at most")}
_SIGNS = {"<": ("negative", "not negative"), ">": ("positive", "zero or negative")}
_LITERALS = ("null", "boolean", "number", "string")


def compared(sign: str, left: Expression, right: Expression, terms: Terms) -> Claim:
    if sign in _DENIED:
        return opposite(compared(_DENIED[sign], left, right, terms))
    if sign == "in":
        return member_of(left, right, terms)
    if sign == "instanceof":
        return instance_of(left, right, terms)
    if sign not in ("==", "===", "is", "<", ">"):
        return UNSAID
    is_reversed = _is_constant(left, terms) and not _is_constant(right, terms)
    if is_reversed or terms.values.is_self(left):
        sign, left, right = _MIRRORED.get(sign, sign), right, left
    value = terms.values.followed(left)
    if right.kind == "number" and (claim := _count(sign, value, right.name, terms)):
        return claim
    subject, other = terms.noun(left), terms.noun(right)
    if sign in _ORDERS:
        if not subject or not other:
            return UNSAID
        yes, no = _SIGNS[sign] if _is_zero(other) else (f"{s} {other}" for s in _ORDERS[sign])
        return f"{subject} is {yes}", f"{subject} is {no}"
    if failed := failure(left, terms):
        if right.kind == "null":
            return f"{failed} succeeds", f"{failed} fails"
        return does(failed, "fail with", other)
    if right.kind == "null":
        return _null(left, right.name, sign, terms)
    if value.kind == "operator" and value.name == "typeof" and right.kind == "string":
        return instance_of(value.operands[0], right, terms)
    if right.kind in _LITERALS:
        if right.name in ('""', "''"):
            return empty(left, terms)
        return be(subject, "zero" if _is_zero(other) else other)
    if terms.values.is_self(right) and (sign != "==" or not terms.language.wording.falsy):
        return be(subject, "this instance")
    if sign == "is" or _is_constant(right, terms):
        return be(subject, other)
    same = does(subject, "equal", other)[0]
    return same, same and f"{subject} differs from {other}"


def failure(error: Expression, terms: Terms) -> str:
    """Name the call that an error value came from, as in Go's `user, err := FindUser(id)`."""
    value = terms.values.followed(error)
    if value.kind == "member" and value.name == "Error" and value.of:
        call = terms.values.source(value.of)
    else:
        names = r"(?i:check|validate|verify).*" if error.kind == "call" else r"err\d?|\w+Err"
        is_error = re.fullmatch(names, error.name) and terms.language.results.errors_as_results
        call = terms.values.source(error) if is_error else None
    return terms.callee(call) if call else ""


def _is_constant(value: Expression, terms: Terms) -> bool:
    if value.kind == "member" and value.of and terms.values.is_module(value.of):
        return value.name[:1].isupper()
    return value.kind in _LITERALS or (
        len(value.name) > 1 and value.name.isupper() and not value.of
    )


def _is_zero(number: str) -> bool:
    return bool(re.fullmatch(r"0(\.0)?[lLfFdDn]?", number))


def _count(sign: str, value: Expression, number: str, terms: Terms) -> Claim | None:
    """Read a test of a length against 0, or of a search's result against -1."""
    test = (sign if sign in _ORDERS else "==", number)
    if measured := terms.values.measured(value):
        bare = empty(measured, terms)
        return {("==", "0"): bare, ("<", "1"): bare, (">", "0"): opposite(bare)}.get(test)
    if value.name.lower() in ("indexof", "find") and value.of and len(value.operands) == 1:
        held = member_of(value.operands[0], value.of, terms)
        lacked = opposite(held)
        return {("==", "-1"): lacked, ("<", "0"): lacked, (">", "-1"): held}.get(test)
    return None


def _null(value: Expression, null: str, sign: str, terms: Terms) -> Claim:
    if any(claim := found(value, terms)) or any(
        claim := matched(terms.values.followed(value), terms)
    ):
        return opposite(claim)
    if sign == "==" and terms.language.grammar.id_for_node_kind("undefined", True):
        null = "null or undefined"
    if subject := terms.noun(value):
        return be(subject, null)
    call, binding = terms.values.source(value), terms.values.binding(value)
    is_whole_result = binding is None or binding.place is None
    # A method of some local variable would mean nothing to the caller.
    is_known = call and (
        call.of is None or terms.values.is_self(call.of) or terms.values.is_module(call.of)
    )
    return (
        does(terms.callee(call), "return", null)
        if call and is_known and is_whole_result
        else UNSAID
    )
