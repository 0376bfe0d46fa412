"""The kind of value that a noun phrase, a type or an exit stands for."""

import re

from docshift.analysis.types import outermost
from docshift.verify.subject import Subject


def _by_word(table: dict[str, str]) -> dict[str, str]:
    return {word: kind for kind, listed in table.items() for word in listed.split()}


_OF_NOUN = _by_word(
    {
        "list": "list array slice tuple",
        "dictionary": "dictionary dict",
        "string": "string str",
        "number": "number integer int float count cost price amount sum total length index",
        "boolean": "boolean bool",
        "function": "function callback callable",
        "promise": "promise",
    }
)
_OF_TYPE = _by_word(
    {
        "list": "list tuple set frozenset sequence arraylist collection ilist readonlyarray",
        "dictionary": "dict map hashmap mapping hash idictionary",
        "string": "str charsequence",
        "number": "int float number short decimal bigint bigdecimal uint int8 int16 int32 int64"
        " uint8 uint16 uint32 uint64 float32 float64",
        "boolean": "bool",
        "function": "callable func",
    }
)
_OF_SHAPE = {
    "true": {"boolean"},
    "false": {"boolean"},
    "boolean": {"boolean"},
    "number": {"number"},
    "string": {"string"},
    "collection": {"list", "dictionary"},
    "empty": {"list", "dictionary", "string"},
    "function": {"function"},
    "markup": {"markup"},
    "none": set(),
}
_WRAPPER = re.compile(r"(?:\w+\.)*(?:Promise|Task|Optional|Awaitable)[<\[](.*)[>\]]")
# What ends the head of a noun phrase: a preposition, a relative, a participle or punctuation.
_AFTER_HEAD = re.compile(
    r"\s(?:of|for|in|on|at|to|from|with|without|by|as|into|that|which|who|whose|where|when|if"
    r"|and|or|is|are|the|a|an|this|we|you|it|being|per|between|after|before|under|within)\b"
    r"|[,;:.(]|\s-"
)
_PARTICIPLE = re.compile(r"\w{2,}(?:ed|(?<!str)ing)|given|found|sent|built|read|set|written|held")


def phrase_words(phrase: str) -> list[str]:
    """Give a noun phrase's words up to its head: `the`, `lowest` and `price` of "… price paid"."""
    found = re.findall(r"[\w#']+", _AFTER_HEAD.split(phrase.strip(), maxsplit=1)[0])
    for at, word in enumerate(found):
        is_qualifier = at + 1 < len(found) and (at < 2 or found[at - 1] not in _OF_NOUN)
        if at and _PARTICIPLE.fullmatch(word) and not is_qualifier:
            return found[:at]
    return found


def head_of(phrase: str) -> str:
    return next(reversed(phrase_words(phrase)), "")


def kind_of_noun(noun: str) -> str:
    return _OF_NOUN.get(noun, "")


def kinds_of_type(type_: str) -> set[str]:
    """Give the kinds that a type allows. None are given for a type that could be anything."""
    type_ = type_.strip(" :*?'\"")
    if with_error := re.fullmatch(r"\((?:\w+ )?([^,]+), (?:\w+ )?error\)", type_):
        type_ = with_error[1]
    if wrapped := _WRAPPER.fullmatch(type_):
        type_ = wrapped[1]
    if re.search(r"\b(?:Text|byte|rune)\b|^\((?!.*=>)", type_):
        return set()
    if re.match(r"func\(|\(.*\) *=>", type_):
        return {"function"}
    if re.match(r"\[\d*\]|map\[", type_):
        return {"list" if type_[0] == "[" else "dictionary"}
    kinds = {_OF_TYPE.get(name, "") for name in outermost(type_)}
    if type_ == "array":  # It may be keyed.
        kinds.add("dictionary")
    return set() if "" in kinds else kinds


def result_kinds(subject: Subject) -> set[str]:
    """Give the kinds that a function's result may have, or none if that is not known."""
    if subject.symbol.yields:
        return set()
    if declared := kinds_of_type(subject.symbol.return_type):
        return declared
    shapes = {each.shape for each in subject.results}
    if not shapes <= _OF_SHAPE.keys() or (subject.symbol.return_type and shapes != {"markup"}):
        return set()
    return set().union(*(_OF_SHAPE[shape] for shape in shapes))


def can_be_boolean(subject: Subject) -> bool:
    declared = subject.symbol.return_type
    if re.search(r"(?i)bool|guard|typeis|\b(?:is|any|object|mixed|unknown|true)\b", declared):
        return True
    if kinds := result_kinds(subject):
        return "boolean" in kinds
    return not re.search(r"[A-Z][a-z]|\berror\b", declared)
