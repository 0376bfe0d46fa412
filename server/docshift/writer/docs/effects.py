"""Sentences about what a function changes."""

import re
from collections.abc import Iterator

from docshift.analysis.english.phrases import listed
from docshift.analysis.facts import Change, Facts
from docshift.analysis.names import self_names
from docshift.analysis.words import stems, words
from docshift.syntax.symbols import Symbol

# Parameters that exist to be written to.
_SINKS = re.compile(r"c|ctx|context|req|request|w|out|output|res|response|builder|sb|accum|buf\w*")
# Objects whose `add` or `update` changes something other than themselves.
_SERVICES = re.compile(r"(?i).*(mapper|repo|repository|service|dao|client|session|db|tx|manager)")
# A name that opens with one of these already says that the function writes.
_WRITERS = re.compile(
    r"set|init(ialize)?|reset|update|clear|with|add|append|push|put|pop|remove|delete|register"
    r"|destroy|dispose|close"
)


def effects(facts: Facts, symbol: Symbol) -> Iterator[str]:
    """Name the arguments that are changed in place, and the public fields that are written."""
    if symbol.name.startswith("__") and symbol.name != "__call__":
        return
    # A method that is called `append` but takes nothing is no collection's.
    others = {call.receiver for call in facts.calls if call.name == "append" and not call.arguments}
    changes = [
        each for each in facts.changes if each.target not in others and _is_seen(each, symbol)
    ]
    may_stop = any(e.kind == "return" and e.shape != "error" and e.conditions for e in facts.exits)
    arguments: dict[str, bool] = {}
    for change in changes:
        if change.owner == "param" and not _SINKS.fullmatch(name := _name(change, symbol)):
            arguments[name] = arguments.get(name, False) or not (change.conditions or may_stop)
    is_writer = _WRITERS.fullmatch("".join(words(symbol.name)[:1]))
    is_its_subject = is_writer and list(arguments) == symbol.param_names[:1]
    if 0 < len(arguments) <= 2 and not is_its_subject:
        verb = "Changes" if all(arguments.values()) else "May change"
        yield f"{verb} {listed((f'`{name}`' for name in arguments), 'and')} in place."

    writes = [each for each in changes if each.owner == "self"]
    fields = list(dict.fromkeys(_name(each, symbol) for each in writes))
    if may_stop or set(fields) != {_name(each, symbol) for each in writes if not each.conditions}:
        return
    is_implied = symbol.kind in ("constructor", "setter") or is_writer
    is_named = all(stems(field) & stems(symbol.name) for field in fields)
    is_public = all(field[:1].isalpha() for field in fields)
    if len(fields) <= 3 and is_public and not is_implied and not is_named:
        yield f"Updates {listed((f'`{field}`' for field in fields), 'and')}."


def _name(change: Change, symbol: Symbol) -> str:
    """Give the parameter or the field through which a change is made."""
    path: list[str] = re.findall(r"[\w$#]+", change.target) or [""]
    return path[1] if path[1:] and path[0] in self_names(symbol) else path[0]


def _is_seen(change: Change, symbol: Symbol) -> bool:
    is_later = any(each.kind == "callback" for each in change.conditions)
    return not (is_later or _SERVICES.fullmatch(_name(change, symbol)))
