"""Put in English a value or a call that is used as a test."""

import re

from docshift.analysis.english.claims import UNSAID, Claim, be, does, opposite
from docshift.analysis.english.expressions import Expression
from docshift.analysis.english.lookups import empty, found, matched
from docshift.analysis.english.phrases import is_plural, listed, with_article
from docshift.analysis.english.terms import Terms
from docshift.analysis.types import names_in
from docshift.analysis.words import words
from docshift.syntax.nodes import text

_SIZED = re.compile(
    r"(?i)(\w+\.)?(readonly|mutable)?(str(ing)?|bytes|list|dict|(frozen)?set|tuple|array|sequence"
    r"|mapping|collection)\b.*|.*\[\]"
)
_TEXTS = ("name", "text", "path", "string", "str", "url", "message", "content", "prefix", "query")
_TYPES = {
    **dict.fromkeys(("str", "string", "String"), "a string"),
    **dict.fromkeys(("int", "Integer"), "an integer"),
    **dict.fromkeys(("bool", "boolean"), "a boolean"),
    **dict.fromkeys(("array", "Array"), "an array"),
    **{name: with_article(name) for name in ("number", "function", "object", "symbol", "float")},
    **{name: with_article(name) for name in ("list", "tuple", "dict", "set")},
    "undefined": "undefined",
}
_STATES = {
    **{name: name for name in ("empty", "blank", "valid", "finite", "callable", "zero", "numeric")},
    **{name: _TYPES[name] for name in ("string", "int", "bool", "array", "number", "function")},
    **{"null or empty": "null or empty", "null or white space": "null or blank", "na n": "NaN"},
    **{"integer": "an integer", "dir": "a directory", "directory": "a directory", "file": "a file"},
    **{"null": "null", "nil": "nil", "superuser": "a superuser", "admin": "an admin"},
}
_ADJECTIVE = re.compile(
    r"\w{2,}(ed|ive|[ai]ble|ing|ful|less|ous|ic)|open|ready|present|alive|done|dirty|absolute|full"
    r"|read only|secure|optional|local|private|hidden|frozen|live|busy|idle|stale|async|complete"
)
_VERBS = {
    **dict.fromkeys(("startswith", "startwith", "hasprefix", "strstartswith"), "start with"),
    **dict.fromkeys(("endswith", "endwith", "hassuffix", "strendswith"), "end with"),
    **dict.fromkeys(("contains", "includes", "include", "has", "strcontains"), "contain"),
    **dict.fromkeys(("containskey", "haskey", "key", "hasownproperty", "hasown"), "contain"),
    **dict.fromkeys(("equals", "equal", "eql", "deepequal"), "equal"),
    **dict.fromkeys(("matches", "match"), "match"),
}
_TYPE_TESTS = ("isinstance", "isa", "kindof", "instanceof")
_YES_OR_NO = re.compile(r"(is|has|can|should|are|needs|supports|allows?|contains|exists)\b")


def member_of(item: Expression, whole: Expression, terms: Terms) -> Claim:
    if whole.kind == "list":
        return be(terms.noun(item), terms.choices(whole))
    container = terms.noun(whole)
    if item.kind == "string":
        return does(container, "contain", terms.noun(item))
    return be(terms.noun(item), container and f"in {container}")


def instance_of(value: Expression | None, types: Expression, terms: Terms) -> Claim:
    names = [text(each.node) for each in (types.operands if types.kind == "list" else [types])]
    names = [name.strip("'\"") for name in names]
    if len(names) > 3 or not all(re.fullmatch(r"[*\w.:\\]+", name) for name in names):
        return UNSAID
    if terms.values.param(types) or terms.values.binding(types) or terms.values.is_self(types.of):
        return be(terms.noun(value), (noun := terms.noun(types)) and f"an instance of {noun}")
    nouns = (_TYPES.get(name) or with_article(f"`{name}`") for name in names)
    return be(terms.noun(value), listed(nouns, "or"))


def truth(value: Expression, terms: Terms) -> Claim:
    """Say what it means that a value which is not a call counts as true."""
    said = " ".join(words(value.name))
    is_question = said.startswith(("is ", "has ", "can ")) or value.name.endswith("?")
    if value.kind == "member" and is_question and any(claim := answer(value, terms)):
        return claim
    if value.name == "ok" and value.of and value.of.name.startswith("res"):
        return "the response is OK", "the response is not OK"
    is_private = value.name.startswith(("_", "#")) and not terms.values.param(value)
    if is_private and said.endswith("ed") and " " not in said and terms.path(value):
        return be(terms.noun(value.of), said)
    subject, declared = terms.noun(value), terms.values.type_of(value)
    if is_private and "collection" in terms.language.wording.falsy and is_plural(said):
        return opposite(empty(value, terms))
    if not subject or (is_private and _YES_OR_NO.match(said)):
        return UNSAID
    names = names_in(declared)
    optional = bool(re.search(r"\b(None|null|undefined|Optional)\b|\?", declared))
    plain = re.sub(r"^(\w+\.)?Optional\[|\s*\|\s*(None|null|undefined)\b|\?", "", declared)
    falsy = terms.language.wording.falsy
    if not falsy or names == ["bool"] or (not declared and _YES_OR_NO.match(said)):
        return f"{subject} is true", f"{subject} is {'not true' if optional else 'false'}"
    if "zero" in falsy and names and set(names) <= {"int", "float", "number"}:
        return opposite(be(subject, "missing or zero" if optional else "zero"))
    is_text = names == ["str"] if declared else said.endswith(_TEXTS)
    is_sized = _SIZED.fullmatch(plain) if declared else is_plural(said)
    if (is_text and "string" in falsy) or (is_sized and "collection" in falsy):
        missing = "missing or " if optional or not declared else ""
        return f"{subject} is not empty", f"{subject} is {missing}empty"
    return be(subject, "set")


def answer(call: Expression, terms: Terms) -> Claim:
    """Say what it means that a call, or a member such as `is_active`, gives true."""
    said = " ".join(words(call.name))
    name, operands = said.replace(" ", ""), list(call.operands)
    subject = call.of
    # In `strings.Contains(a, b)` and `isinstance(a, b)`, the first argument is the subject.
    arity = 2 if name in (*_VERBS, *_TYPE_TESTS, "hasattr", "inarray", "arraykeyexists") else 1
    if len(operands) == arity and (subject is None or terms.values.is_module(subject)):
        subject = operands.pop(0)
    if any(claim := matched(call, terms)):
        return claim
    if len(operands) == 1 and call.name != "isInstance":
        return _relation(name, subject, operands[0], terms) or _result(call, terms)
    if operands or (subject is None and not terms.language.scoping.members_in_scope):
        return _result(call, terms)
    if subject and name in ("ispresent", "isempty") and any(claim := found(subject, terms)):
        return claim if name == "ispresent" else opposite(claim)
    noun = terms.noun(subject)
    if call.name == "isset":
        return be(noun, "set")
    if subject and name in ("isempty", "empty") and any(claim := empty(subject, terms)) and call.of:
        return claim
    state = re.sub(r"^is ?(not )?", "", said)
    if noun and name in ("exists", "exist", "fileexists"):
        return f"{noun} exists", f"{noun} does not exist"
    if noun and (thing := said.removeprefix("has ")) != said and is_plural(thing):
        return f"{noun} has {thing}", f"{noun} has no {thing}"
    is_question = state != said or call.name.endswith("?") or said in ("empty", "callable")
    if is_question and noun and (state in _STATES or _ADJECTIVE.fullmatch(state)):
        claim = be(noun, _STATES.get(state, state))
        if said == "empty" and call.of is None and call.operands:  # PHP's takes 0 and null too.
            claim = f"{noun} is missing or empty", claim[1]
        return opposite(claim) if said.startswith("is not ") else claim
    return _result(call, terms) if call.kind == "call" else UNSAID


def _relation(name: str, left: Expression | None, right: Expression, terms: Terms) -> Claim | None:
    if name in _TYPE_TESTS:
        return instance_of(left, right, terms)
    if left and name in ("inarray", "arraykeyexists"):
        return member_of(left, right, terms)
    if left and _VERBS.get(name) == "contain" and not terms.values.is_self(left):
        return member_of(right, left, terms)
    subject = terms.noun(left)
    what = terms.choices(right) if right.kind == "list" else terms.noun(right)
    if name == "hasattr" and subject and re.match(r"""["'](__|[a-z])""", right.name):
        what = f"`{right.name[1:-1]}` attribute"
        return f"{subject} has {with_article(what)}", f"{subject} has no {what}"
    if left and left.kind == "string" and _VERBS.get(name) == "equal":
        subject, what = what, subject
    return does(subject, _VERBS[name], what) if name in _VERBS else None


def _result(call: Expression, terms: Terms) -> Claim:
    """Name the callee, where its name shows that it answers yes or no."""
    said, callee = " ".join(words(call.name)), terms.callee(call)
    if callee and said.startswith(("verify", "validate")):
        return f"{callee} succeeds", f"{callee} fails"
    if not callee or not _YES_OR_NO.match(said) or " " not in said:
        return UNSAID
    names = [words(each.name) for each in call.operands]
    action = re.fullmatch(r"can (\w+) (\w+)", said)
    if action and names[1:] and names[0][-1:] == ["user"] and [action[2]] in names:
        return (
            f"the user can {action[1]} the {action[2]}",
            f"the user cannot {action[1]} the {action[2]}",
        )
    arguments = [terms.path(each, 1) for each in call.operands]
    has_subject = (
        call.of and not terms.values.is_self(call.of) and not terms.values.is_module(call.of)
    )
    receiver = terms.path(call.of) if call.of and has_subject else ""
    code = f"{receiver}.{call.name}({', '.join(arguments)})".lstrip(".")
    if not all(arguments) or (has_subject and not receiver) or len(code) > 50:
        return UNSAID
    return f"`{code}` is true", f"`{code}` is false"
