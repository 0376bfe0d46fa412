"""Put a condition in English that may follow "if".

Each function gives an empty string where the condition cannot be put plainly, exactly, briefly and
in terms that a caller knows.
"""

import re
from functools import lru_cache

from tree_sitter import Node

from docshift.analysis.english.claims import UNSAID, Claim, be, does, opposite
from docshift.analysis.english.comparisons import compared, failure
from docshift.analysis.english.expressions import Expression, read
from docshift.analysis.english.lookups import empty, found
from docshift.analysis.english.phrases import joined, length, listed, with_article
from docshift.analysis.english.predicates import answer, instance_of, member_of, truth
from docshift.analysis.english.terms import Terms
from docshift.analysis.words import words
from docshift.syntax.language import Language
from docshift.syntax.nodes import descendants, parts, text
from docshift.syntax.symbols import Symbol

MAX_WORDS = 18
_MAX_BYTES = 400
_OKS = ("ok", "exists", "found", "present")
_CATCH_ALLS = {"Exception", "BaseException", "Throwable", "StandardError"}


def clause(test: Node, negated: bool, language: Language, symbol: Symbol) -> str:
    """Say what is so when a test passes, or when it fails if `negated`."""
    if test.end_byte - test.start_byte > _MAX_BYTES:
        return ""
    said = _claim(read(test), Terms(language, symbol), 0)[negated]
    return said if length(said) <= MAX_WORDS else ""


def case_clause(
    subject: Node, labels: list[Node], negated: bool, language: Language, symbol: Symbol
) -> str:
    """Say that a switch's subject is one of some constants, or none of them if `negated`."""
    terms, codes = Terms(language, symbol), [text(label) for label in labels]
    constant = re.compile(r"""-?\d+|"[^"`]{1,20}"|'[^'`]{1,20}'|:\w+|[\w.]*\.[A-Z]\w*|[A-Z_]{2,}""")
    is_by_type = subject.parent is not None and "type" in subject.parent.type
    if is_by_type or not 0 < len(codes) <= 4 or not all(map(constant.fullmatch, codes)):
        return ""
    choices = listed((code if code[-1].isdigit() else f"`{code}`" for code in codes), "or")
    return be(terms.noun(read(subject)), choices)[negated]


def caught_clause(handler: Node, language: Language, symbol: Symbol) -> str:
    """Say when a `catch`, `except` or `rescue` runs."""
    head = [n for n in parts(handler) if not re.search(r"block|then|compound", n.type)]
    written = re.sub(r"\bas \w+|=> *\w+|\$\w+|\w+\.(?=[A-Z]\w+\b(?<!\.Error))", "", _code(head))
    types = re.findall(r"(?:\w+(?:\.|::))*\b[A-Z]\w*|\w+\.error\b", written)
    is_untyped = not head or handler.child_by_field_name("parameter") is not None
    is_filtered = any("filter" in each.type for each in head)
    if is_filtered or len(types) > 3 or (not types and not is_untyped and written.strip()):
        return ""
    terms, step = Terms(language, symbol), _only_step(handler)
    is_lookup = step and step.kind == "index" and types == ["KeyError"]
    if step and step.of and is_lookup and (said := member_of(step.operands[0], step.of, terms)[1]):
        return said
    callee = terms.callee(step) if step and step.kind == "call" else ""
    if is_untyped or not types or _CATCH_ALLS & set(types):
        return f"{callee} fails" if callee else "an error occurs" * _guards_all(handler, symbol)
    names = listed((f"`{name}`" for name in types), "or")
    verb = language.wording.raise_verb
    return f"{callee} {verb}s {names}" if callee else f"{with_article(names)} occurs"


def empty_clause(optional: Node, language: Language, symbol: Symbol) -> str:
    """Say when an `Optional` is empty."""
    terms, value = Terms(language, symbol), read(optional)
    call = terms.values.source(value)
    while call and call.name == "map" and call.of:
        call = terms.values.source(value := call.of)
    if call and (current := re.fullmatch(r"get (current .+)", " ".join(words(call.name)))):
        return f"there is no {current[1]}"
    return found(value, terms)[1] or be(terms.noun(value), "empty")[0]


def _claim(test: Expression, terms: Terms, depth: int) -> Claim:
    if depth > 8:
        return UNSAID
    if test.kind == "operator" and test.name == "not":
        return opposite(_claim(test.operands[0], terms, depth + 1))
    if test.kind == "operator" and test.name in ("and", "or"):
        yes, no = zip(*(_claim(each, terms, depth + 1) for each in _chain(test)), strict=True)
        if len(set(yes)) < len(yes):  # Two different tests came out in the same words.
            return UNSAID
        if test.name == "and":
            return joined(yes, "and"), joined(no, "or")
        return joined(yes, "or"), joined(no, "and")
    if test.kind == "operator":
        left, *right = test.operands
        return compared(test.name, left, right[0], terms) if right else UNSAID
    if (binding := terms.values.binding(test)) and binding.value and binding.place is not None:
        return _second_result(binding.value, terms) if test.name in _OKS else UNSAID
    if any(claim := found(test, terms)):
        return claim
    if (value := terms.values.followed(test)) is not test:
        return _claim(value, terms, depth + 1)
    if measured := terms.values.measured(test):
        is_empty, is_not = empty(measured, terms)
        is_optional = "?." in text(test.node)
        return is_not, is_empty.replace(" is ", " is missing or ") if is_optional else is_empty
    if test.name in ("strip", "trim") and test.kind == "call":
        return opposite(empty(test, terms))
    if test.kind == "call" and test.name == "Is" and len(test.operands) == 2:
        return does(failure(test.operands[0], terms), "fail with", terms.noun(test.operands[1]))
    if test.kind == "call":
        return answer(test, terms)
    return truth(test, terms) if test.kind in ("name", "member", "index") else UNSAID


def _chain(test: Expression) -> list[Expression]:
    """List the operands of `a and b and c`."""
    links = []
    for each in test.operands:
        links += _chain(each) if (each.kind, each.name) == (test.kind, test.name) else [each]
    return links


def _second_result(node: Node, terms: Terms) -> Claim:
    """Read the `ok` of Go's `value, ok := items[key]` or `text, ok := value.(string)`."""
    value = read(node)
    if value.kind == "index" and value.of:
        return member_of(value.operands[0], value.of, terms)
    if node.type == "type_assertion_expression":
        return instance_of(read(parts(node)[0]), read(parts(node)[-1]), terms)
    return found(value, terms)


def _guards_all(handler: Node, symbol: Symbol) -> bool:
    """Whether a handler guards every call that its function makes before it."""
    start = handler.parent.start_byte if handler.parent else 0
    body = symbol.node.child_by_field_name("body") or symbol.node
    return start <= _first_call(body)


@lru_cache(maxsize=4)
def _first_call(body: Node) -> int:
    """Give the offset of a body's first call, or of its end if it has none."""
    calls = (node for node in descendants(body) if re.search(r"call|invocation", node.type))
    return next((call.start_byte for call in calls), body.end_byte)


def _code(nodes: list[Node]) -> str:
    return " ".join(map(text, nodes))


def _only_step(handler: Node) -> Expression | None:
    """Give the call or the indexing that a handler guards, if there is no other."""
    body = handler.parent.child_by_field_name("body") if handler.parent else None
    if body is None or len(parts(body)) != 1 or body.end_byte - body.start_byte > _MAX_BYTES:
        return None
    inside = map(read, descendants(body))
    steps = {each.node.id: each for each in inside if each.kind in ("call", "index")}
    return steps.popitem()[1] if len(steps) == 1 else None
