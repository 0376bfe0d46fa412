"""Compare a type as a doc gives it, often loosely, with the one that the code declares."""

import re
from functools import lru_cache

_ALIASES = {
    **dict.fromkeys(("string", "text"), "str"),
    **dict.fromkeys(("boolean", "true", "false"), "bool"),
    **dict.fromkeys(("integer", "long"), "int"),
    **dict.fromkeys(("dictionary", "record"), "dict"),
    "double": "float",
    "array": "list",
    "function": "callable",
}
_IGNORED = {"none", "null", "nil", "undefined", "optional", "union", "or", "of", "readonly", "void"}
# Any two of these contradict each other, except the pairs in `_COMPATIBLE`.
_PLAIN = {"str", "bytes", "bool", "int", "float", "number", "list", "dict", "set", "tuple"}
_COMPATIBLE = ({"number", "int"}, {"number", "float"})
_MARKUP = re.compile(r":[\w:]+:(?=`)|[`~'\"]|(?:\w*[.\\])+(?=[A-Za-z_])|<(?=[^>]*$)")
_VOID = re.compile(
    r"(?is)\W*(Promise\W+)?(none(type)?|void|undefined|never|n/a)\W*|asserts .*"
    r"|.{0,30}\b(nothing|no (return|value|result)|(not|n't|never) return)\b.*"
)
_INNERMOST = re.compile(r"[\[<({][^\[\]<>(){}]*[\]>)}]")


def names_in(type_: str) -> list[str]:
    plain = re.sub(r"\[\]", " list", _MARKUP.sub("", type_)).lower()
    names = (_ALIASES.get(name, name) for name in re.findall(r"\w+", plain))
    return sorted({name for name in names if name not in _IGNORED})


def is_same(documented: str, declared: str) -> bool:
    return _with_int_as_float(names_in(documented)) == _with_int_as_float(names_in(declared))


def is_different(documented: str, declared: str) -> bool:
    """Whether a doc gives another type. Prose does not, and nor does `list` for `list[int]`."""
    in_doc, in_code = outermost(documented), outermost(declared)
    either_is_bare = set(names_in(documented)) == in_doc or set(names_in(declared)) == in_code
    only_detail_differs = in_doc == in_code and either_is_bare
    return not only_detail_differs and not re.search(r"\w \w", documented.replace(" or ", "|"))


def _with_int_as_float(names: list[str]) -> set[str]:
    return set(names) - ({"int"} if "float" in names else set())


def is_plain(type_: str) -> bool:
    """Whether a type is one of the basic ones, such as `str` or `list[int]`."""
    return set() < outermost(type_) <= _PLAIN


def contradicts(documented: str, declared: str) -> bool:
    in_doc, in_code = outermost(documented), outermost(declared)
    if not (in_doc and in_code and in_doc | in_code <= _PLAIN):
        return False
    return not in_doc & in_code and not any(
        pair & in_doc and pair & in_code for pair in _COMPATIBLE
    )


def is_void(type_: str) -> bool:
    return bool(_VOID.fullmatch(type_))


@lru_cache(1024)  # A repository repeats a few types many times.
def outermost(type_: str) -> frozenset[str]:
    """Name a type without its arguments: `list[int] | str` gives `list` and `str`."""
    text = re.sub(r"(?:\w+\.)?(?:Optional|Union)\[(.*)\]", r"\1", type_[:400])
    text = re.sub(r"(?:\([^()]*\)|[\w.]+(?:<.*>)?)(?:\[\])+", "list", text).partition(" of ")[0]
    while (shorter := _INNERMOST.sub(" ", text)) != text:
        text = shorter
    return frozenset(names_in(text))
