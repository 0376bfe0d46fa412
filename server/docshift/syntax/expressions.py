"""Take apart expressions and types that are given as text."""

import re
from typing import NamedTuple

_STRING = r'"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)*\'|`[^`]*`'
_STEP = re.compile(r"(?s)([@$#\\]?[\w$\\]+[?!]?)\s*(?:<.*?>)?\s*(\(\)|\{\})?!?")
# Java's `Optional<T>` is an object of its own, and no wrapper in this sense.
_WRAPPER = re.compile(
    r"(?s)(?:(?:\w+\.)?(?:Optional|Annotated|Final|ClassVar)\[|Readonly<)(.*)[\]>]"
)
_NO_VALUE = ("None", "null", "undefined")


class Step(NamedTuple):
    name: str
    called: bool = False


def split_outside_brackets(code: str, separator: str) -> list[str]:
    """Split at a pattern, but not within brackets or strings. `<` and `>` count as brackets."""
    pieces, depth, start = [], 0, 0
    for found in re.finditer(rf"({separator})|{_STRING}|[-=]>|[(\[{{<>}}\])]", code):
        if found[1] is None:
            depth += (found[0] in "([{<") - (found[0] in ")]}>")
        elif depth == 0:
            pieces.append(code[start : found.start()].strip())
            start = found.end()
    return [*pieces, code[start:].strip()]


def steps(code: str) -> list[Step]:
    """Read a chain such as `this.store.open(path)`. Any other expression has no steps."""
    kept, depth, start = [], 0, 0
    for found in re.finditer(rf"{_STRING}|[({{}})]", code):
        if found[0] in "({" and (depth := depth + 1) == 1:
            kept.append(code[start : found.end()])
        elif found[0] in ")}" and (depth := depth - 1) == 0:
            start = found.start()
    chain = re.sub(r"^(?:await\s+|new\s+|[&*])+", "", "".join([*kept, code[start:]]).strip())
    links = [_STEP.fullmatch(link.strip()) for link in re.split(r"[?&]?(?:\.|->)|::", chain)]
    found_steps = [Step(link[1], bool(link[2])) for link in links if link]
    return found_steps if len(found_steps) == len(links) and depth == 0 else []


def asserted_type(code: str) -> str:
    """Give `User` for `value.(User)`."""
    found = re.search(r"\.\((\*?[\w.]+)\)$", code)
    return found[1] if found else ""


def class_name(written: str) -> str:
    """Give the one class that a type names: `Store` for `Store<K> | null`, none for `Store[]`."""
    written = written.strip("'\" ")
    while wrapped := _WRAPPER.fullmatch(written):
        written = split_outside_brackets(wrapped[1], ",")[0].strip("'\" ")
    options = [each for each in split_outside_brackets(written, r"\|") if each not in _NO_VALUE]
    pattern = r"(?s)[*?]?([\w$.\\:]+)\s*(?:<.*>|\[[^\],].*\]|\(.*\))?\??"
    named = re.fullmatch(pattern, options[0]) if len(options) == 1 else None
    return named[1] if named else ""
