"""Sentences made from a name or a type. They say little, and are for when nothing else holds."""

import re

from docshift.analysis.words import words
from docshift.comments.convention.voice import is_verb
from docshift.comments.doc import Entry
from docshift.syntax.symbols import Param
from docshift.verify.kinds import kinds_of_type, result_kinds
from docshift.verify.subject import Subject

_NO_ARTICLE = frozenset(
    "all and any as at by each for from if in into many off on one or out to up with".split()  # noqa: SIM905
)
_NO_NOUN = re.compile(
    r"(?!variable|speed)\w{3,}(?:ed|able|ible|ful|ly)|after|before|current|deep|first|last|new|next"
    r"|old|other|previous|since|strict|until|valid|wide"
)
_UNITS = {"cm", "kb", "kg", "km", "mb", "mm", "ms", "ns", "px", "seconds"}
_GENERAL_CALLS = {"apply", "call", "cast", "concat", "filter", "join", "map", "reduce", "slice"}
_CLASS_NAME = re.compile(r"[A-Z][a-z]\w+")
_ONE_CALL = re.compile(r"(?:await |new )?([\w$.]{1,40})\((?:[^()]|\([^()]*\))*\)")


def summary_from_name(subject: Subject) -> str:
    """Give the name as a sentence, or nothing if it does not read as one."""
    symbol = subject.symbol
    name = [w.upper() if len(w) > 1 and w.upper() in symbol.name else w for w in words(symbol.name)]
    if symbol.kind == "constructor" and symbol.owner:
        return f"Create a new `{symbol.owner}`."
    if re.search(r"\d", symbol.name):  # Its words would lose the digits.
        return f"The `{symbol.name}` type." if symbol.kind == "class" else ""
    if name and symbol.kind in ("class", "property"):
        return "" if name[0] in ("is", "has", "can") else f"The {' '.join(name)}."
    if len(name) > 1 and is_verb(name[0]) and _is_noun(name[-1]) and name[0] != "use":
        if subject.gives_function:
            return ""
        article = [] if name[1] in _NO_ARTICLE or name[1] == "is" else ["the"]
        return " ".join([name[0].title(), *article, *name[1:]]) + "."
    return ""


def _is_noun(word: str) -> bool:
    return word not in _NO_ARTICLE and not _NO_NOUN.fullmatch(word)


def entry_from_name(section: str, entry: Entry, subject: Subject) -> str:
    """Give a text that says little but cannot be false."""
    if entry.name:
        name = entry.name.rpartition(".")[2]
        every = (each for p in subject.symbol.function.params for each in (p, *p.children))
        param = next((each for each in every if each.name == name), Param(name, entry.type))
        return _param_from_name(param, "attribute" if section == "attributes" else "argument")
    if section == "returns":
        return _result_from_type(subject)
    return "Each item in turn" if section == "yields" else "On failure"


def _param_from_name(param: Param, noun: str) -> str:
    name, spelled = param.name, words(param.name)
    if name.startswith("<"):
        return "A type parameter"
    if param.prefix:
        return "Keyword arguments" if param.prefix == "**" else "Further arguments"
    if "boolean" in kinds_of_type(param.type or param.evident_type):
        return f"The `{name}` flag"
    if len(name) <= 3 and _CLASS_NAME.fullmatch(param.type):
        return f"The {' '.join(words(param.type))}"
    if len(name) <= 3 or not spelled or spelled[0] in _NO_ARTICLE or not _is_noun(spelled[-1]):
        return f"The `{name}` {noun}"
    if len(spelled) > 1 and spelled[-1] in _UNITS and spelled[-2] not in ("in", "per"):
        spelled.insert(-1, "in")
    return f"The {' '.join(spelled)}"


def _result_from_type(subject: Subject) -> str:
    declared, results = subject.symbol.return_type, subject.results
    kinds = result_kinds(subject)
    if subject.gives_function:
        return "The function"
    if kinds == {"markup"}:
        return "The element to render"
    if _CLASS_NAME.fullmatch(declared) and not kinds and declared not in ("Any", "Object", "Self"):
        return f"The resulting `{declared}`"
    call = _ONE_CALL.fullmatch(results[0].value) if len(results) == 1 else None
    if call and _CLASS_NAME.fullmatch(call[1]) and results[0].shape == "object":
        return f"A new `{call[1]}`"
    if call and call[1].rpartition(".")[2] not in _GENERAL_CALLS:
        return f"The result of `{re.sub(r'^(?:self|this)[.]', '', call[1])}`"
    if len(kinds) == 1:
        return f"The resulting {min(kinds)}"
    is_partial = any(not each.value for each in results)
    return "The resulting value, if there is one" if is_partial else "The resulting value"
