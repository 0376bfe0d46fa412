"""Compare a type as a doc gives it, often loosely, with the one that the code declares."""

import re

_ALIASES = {
    **dict.fromkeys(("string", "text"), "str"),
    **dict.fromkeys(("boolean", "true", "false"), "bool"),
    **dict.fromkeys(("integer", "long"), "int"),
    **dict.fromkeys(("dictionary", "record"), "dict"),
    "double": "float",
    "array": "list",
    "function": "callable",
}
_UNSAID = {"none", "null", "nil", "undefined", "optional", "union", "or", "of", "readonly", "void"}
# No value of one of these is meant by another, except as `_ACCEPTS` says.
_PLAIN = {"str", "bytes", "bool", "int", "float", "number", "list", "dict", "set", "tuple"}
_ACCEPTS = ({"number", "int"}, {"number", "float"})
_MARKUP = re.compile(r":[\w:]+:(?=`)|[`~'\"]|(?:\w*[.\\])+(?=[A-Za-z_])|<(?=[^>]*$)")
_NOTHING = re.compile(
    r"(?is)\W*(Promise\W+)?(none(type)?|void|undefined|never|n/a)\W*|asserts .*"
    r"|.{0,30}\b(nothing|no (return|value|result)|(not|n't|never) return)\b.*"
)
_INNERMOST = re.compile(r"[\[<({][^\[\]<>(){}]*[\]>)}]")


def names_in(type_: str) -> list[str]:
    plain = re.sub(r"\[\]", " list", _MARKUP.sub("", type_)).lower()
    names = (_ALIASES.get(name, name) for name in re.findall(r"\w+", plain))
    return sorted({name for name in names if name not in _UNSAID})


def is_same(said: str, declared: str) -> bool:
    return _merged(names_in(said)) == _merged(names_in(declared))


def is_another(said: str, declared: str) -> bool:
    """Whether a doc gives a type, and not just one with less or more detail, nor prose."""
    ours, theirs = _outermost(said), _outermost(declared)
    vaguer = ours == theirs and (set(names_in(said)) == ours or set(names_in(declared)) == theirs)
    return not vaguer and not re.search(r"\w \w", said.replace(" or ", "|"))


def _merged(names: list[str]) -> set[str]:
    return set(names) - ({"int"} if "float" in names else set())


def is_plain(type_: str) -> bool:
    return set() < _outermost(type_) <= _PLAIN


def contradicts(said: str, declared: str) -> bool:
    ours, theirs = _outermost(said), _outermost(declared)
    if not (ours and theirs and ours | theirs <= _PLAIN):
        return False
    return not ours & theirs and not any(pair & ours and pair & theirs for pair in _ACCEPTS)


def is_nothing(type_: str) -> bool:
    return bool(_NOTHING.fullmatch(type_))


def _outermost(type_: str) -> set[str]:
    text = re.sub(r"(?:\w+\.)?(?:Optional|Union)\[(.*)\]", r"\1", type_[:400])
    text = re.sub(r"(?:\([^()]*\)|[\w.]+(?:<.*>)?)(?:\[\])+", "list", text).partition(" of ")[0]
    while (shorter := _INNERMOST.sub(" ", text)) != text:
        text = shorter
    return set(names_in(text))
