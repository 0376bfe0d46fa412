"""Google style: `Args:` and its indented entries."""

import re
from collections.abc import Iterator
from itertools import chain

from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.styles.examples import in_rest_example
from docshift.comments.formats.styles.extents import (
    is_aside,
    is_default,
    is_wrapped,
    items,
    text_below,
)
from docshift.comments.formats.styles.names import NAMES, param_name, param_type, read_params
from docshift.comments.prose import indent_of, trimmed, wrap

_HEADING = re.compile(
    r"\s*(?:(?P<params>Arg(?:ument)?s|Param(?:eter)?s|(?i:Keyword Arg(?:ument)?s|Other Parameters))"
    r"|(?P<returns>[Rr]eturns?)|(?P<yields>Yields?)|(?P<raises>Raises?)|(?P<attributes>Attributes)"
    r"|Notes?|Warnings?|Todo|See Also|Methods|References):"
)
# What is indented under a Sphinx field or a NumPy heading is the text of an entry in that style.
_OTHER_STYLE = re.compile(r"\s*(?:-{3,}$|:(?:param|returns?)\b)")
_PARAM = re.compile(rf"(?s)({NAMES})\s*+(?:\((.*?)\)\s*+)?:(?!//|:)[ \t]*(.*)")
_NO_BRACKETS = re.compile(rf"({NAMES}) (str|int|float|bool|dict|list|\w++[\[(][^:]*+):\s*(.*)")
_BULLET = re.compile("[-*] ")
_TYPE_OPENS = re.compile(rf"{NAMES}\s*+\(")
_NO_COLON = re.compile(rf"(?![A-Z][a-z]+ )({NAMES}) \(((?:[^()]|\([^()]*\))*+)\)[.,]?\s*(.*)")
_NAME = r"[\w.`'\"]++"
_TYPED = re.compile(rf"(?s)({_NAME}(?:(?: \| | or ){_NAME})*(?:\[[^:]*)?):\s+(.*)")
_EXCEPTION = re.compile(r"\S*(?:Error|Exception|Warning)\b")


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    headings = {
        n: m for n, line in enumerate(lines) if line[-1:] == ":" and (m := _HEADING.fullmatch(line))
    }
    if not headings:
        return None
    first, in_example = None, in_rest_example(lines)
    for number, body in _sections(lines, headings, in_example):
        heading = headings[number]
        if (name := heading.lastgroup) is None:
            continue
        if first is None:
            first = number
            traits["section_indent"] = indent_of(lines[body.start]) - indent_of(lines[number])
        else:
            traits["blank_between_sections"] = not lines[number - 1]
        if name in ("params", "returns") and heading[name].isalpha() and heading[name].istitle():
            traits[f"{name}_label"] = heading[name]
        read = {"params": _params, "attributes": _params, "raises": _raises}.get(name, _result)
        doc.section(name).extend(read(lines, body, in_example))
    if first is not None:
        traits["style"] = "google"
    return first


def _sections(
    lines: list[str], headings: dict[int, re.Match[str]], in_example: set[int]
) -> Iterator[tuple[int, range]]:
    """Give each heading that has a body and is not inside another section, and that body."""
    end, other_style = 0, None
    for number, heading in headings.items():
        if number < end or number in in_example:
            continue
        if margin := indent_of(lines[number]):
            if other_style is None:
                found = (n for n, line in enumerate(lines) if _OTHER_STYLE.match(line))
                other_style = next((n for n in found if n not in in_example), len(lines))
            if other_style < number and indent_of(lines[other_style]) < margin:
                continue
        start = next((n for n in range(number + 1, len(lines)) if lines[n]), len(lines))
        for end in range(start, len(lines) + 1):
            if end == len(lines):
                break
            # In a string, a backslash joins two lines, so the second has no indentation to go by.
            if lines[end] and indent_of(lines[end]) <= margin and lines[end - 1][-1:] != "\\":
                break
            # `Returns:` that is indented like the entries above it is still a heading.
            if end > start and end in headings and end not in in_example:
                result = headings[end].lastgroup in ("returns", "yields", "raises")
                level = indent_of(lines[end]) <= indent_of(lines[start])
                if result and level and heading.lastgroup and lines[end].istitle():
                    break
        if body := trimmed(lines, range(start, end)):
            yield number, body


def _params(lines: list[str], body: range, in_example: set[int]) -> Iterator[Entry]:
    # Where the entries have no bullets, a list at their level is about the entry above it.
    bullet = _BULLET.match(lines[body.start].lstrip())
    for span in _items(lines, body, in_example, _BULLET if bullet else _PARAM):
        head = lines[span.start].lstrip().removeprefix(bullet[0] if bullet else "")
        below = text_below(lines, span)
        if found := _PARAM.fullmatch(head):
            text = f"{found[3]}\n{below}"
        elif _TYPE_OPENS.match(head) and (found := _PARAM.fullmatch(f"{head}\n{below}")):
            text = found[3]  # The type runs over several lines.
        elif found := _NO_COLON.fullmatch(head) or _NO_BRACKETS.fullmatch(head):
            text = f"{found[3]}\n{below}"
        else:
            continue
        if found[2] or not (is_aside(head) or is_default(head)):
            yield from read_params(found[1], (found[2] or "").replace("\n", " "), text, span)


def _raises(lines: list[str], body: range, in_example: set[int]) -> Iterator[Entry]:
    for span in _items(lines, body, in_example, _EXCEPTION):
        entry, head = _typed(lines, span), lines[span.start].lstrip()
        named = entry.type or _EXCEPTION.search(head[:80]) or " " not in head
        if span.start == body.start or (named and not is_aside(head)):
            yield entry


def _result(lines: list[str], body: range, in_example: set[int]) -> Iterator[Entry]:
    """A result is its whole section, up to any note, directive or doctest."""
    margin = indent_of(lines[body.start])
    level = (n for n in body[1:] if n not in in_example and indent_of(lines[n]) <= margin)
    asides = (n for n in level if is_aside(lines[n].lstrip()))
    yield _typed(lines, trimmed(lines, range(body.start, next(asides, body.stop))))


def _typed(lines: list[str], span: range) -> Entry:
    text = f"{lines[span.start].lstrip()}\n{text_below(lines, span)}"
    found = _TYPED.fullmatch(text)
    return Entry("", found[1] if found else "", found[2] if found else text, lines=span)


def _items(
    lines: list[str], body: range, in_example: set[int], head: re.Pattern[str]
) -> Iterator[range]:
    """Split a section into entries and whatever else starts at their level."""

    margin = indent_of(lines[body.start])

    def continues(above: str, text: str) -> bool:
        # As in `mode: One of the` above `following: fast or slow.`
        mid_phrase = (
            above.endswith(" the")
            and indent_of(above) == margin
            and "_" not in text.partition(":")[0]
        )
        starts_entry = head.match(text) and not (is_default(text) or mid_phrase)
        return not starts_entry and is_wrapped(above, text)

    for span in items(lines, body, continues, in_example):
        # An entry that is indented by one space too many is no part of the one above.
        start, one_deeper = span.start, indent_of(lines[span.start]) + 1
        for number in span[1:]:
            line = lines[number]
            if (
                head.match(line, one_deeper)
                and indent_of(line) == one_deeper
                and number not in in_example
            ):
                yield trimmed(lines, range(start, number))
                start = number
        yield range(start, span.stop)


def render(doc: Doc, convention: Convention, width: int) -> list[list[str]]:
    step = " " * convention.section_indent

    def param(entry: Entry) -> list[str]:
        type_ = f" ({param_type(entry, convention)})" if entry.type else ""
        return wrap(f"{step}{param_name(entry, convention)}{type_}: ", entry.text, width, step * 2)

    def typed(entry: Entry, hanging: str) -> list[str]:
        head = f"{entry.type}: " if entry.type and entry.text else entry.type
        return wrap(step + head, entry.text, width, hanging)

    sections = {
        convention.params_label or "Args": [param(entry) for entry in doc.params],
        "Attributes": [param(entry) for entry in doc.attributes],
        convention.returns_label or "Returns": [typed(entry, step) for entry in doc.returns],
        "Yields": [typed(entry, step) for entry in doc.yields],
        "Raises": [typed(entry, step * 2) for entry in doc.raises],
    }
    return [[f"{label}:", *chain(*entries)] for label, entries in sections.items() if entries]
