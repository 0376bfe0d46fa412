"""NumPy style: underlined headings, and `name : type` above each text."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.styles.examples import in_rest_example
from docshift.comments.formats.styles.extents import (
    ends_sentence,
    is_aside,
    is_default,
    is_wrapped,
    items,
    text_below,
)
from docshift.comments.formats.styles.names import param_name, param_type, read_param
from docshift.comments.prose import indent_of, wrap

_SECTIONS = {
    "parameters": "params",
    "other parameters": "params",
    "attributes": "attributes",
    "returns": "returns",
    "yields": "yields",
    "raises": "raises",
}
_UNDERLINE = re.compile(r"\s*([-=_~])\1{2,}")
_NAME = r"[`']{0,2}[\\*]*+\w\w*+(?:\.\w++)*+(?:\.\.\.)?[`']{0,2}"
_SEPARATOR = re.compile(r"\s*+(?:,|/|\band\b|\bor\b)\s*")
_TYPE = re.compile(r"\S++(?:(?:(?<=,) | \| | or | of )\S++)*+")
_HEAD = re.compile(
    rf"(?P<names>{_NAME}(?:{_SEPARATOR.pattern}(?:{_NAME}|\.\.\.|…))*+),?\s*+"
    r"(?:(?P<colon>:)(?!//|:$)(?P<type>.*)|\((?P<bracketed>[^()]*)\)(?::.*)?|(?P<rest>.+))?"
)


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    rules = (n for n, line in enumerate(lines[1:]) if line.endswith(("---", "===", "___", "~~~")))
    titles = [n for n in rules if lines[n] and _UNDERLINE.fullmatch(lines[n + 1])]
    if not any(_section(lines, number) for number in titles):
        return None
    in_example = in_rest_example(lines)
    headings: list[int] = []
    for number in titles:
        # An indented table or subheading is part of an entry's text.
        nested = headings and indent_of(lines[number]) > indent_of(lines[headings[-1] + 1]) + 1
        if number not in in_example and (not nested or _section(lines, number)):
            headings.append(number)
    if not any(_section(lines, number) for number in headings):
        return None
    for start, end in pairwise([*headings, len(lines)]):
        if section := _section(lines, start):
            read = _params if section in ("params", "attributes") else _results
            doc.section(section).extend(read(lines, range(start + 2, end), in_example))
    traits["style"] = "numpy"
    return headings[0]


def _section(lines: list[str], title: int) -> str | None:
    """Any underlined title ends a section, but numpydoc starts one only with `-` or `=`."""
    return _SECTIONS.get(lines[title].strip().lower()) if lines[title + 1][-1] in "-=" else None


def _params(lines: list[str], body: range, in_example: set[int]) -> Iterator[Entry]:
    after_prose = -1
    for span in items(lines, body, _continues, in_example):
        head = lines[span.start].lstrip()
        found = _HEAD.fullmatch(head)
        if found and _is_param(found, _is_described(lines, span), span.start == after_prose):
            type_, text = found["type"] or found["bracketed"] or "", text_below(lines, span)
            for name in _SEPARATOR.split(found["names"]):
                if name not in ("", "...", "…"):
                    yield read_param(name.strip("`'."), type_, text, span)
        else:
            after_prose = span.stop


def _is_param(head: re.Match[str], described: bool, under_prose: bool) -> bool:
    """Tell an entry from a line of prose, which numpydoc would also take for one."""
    line, names = head[0], head["names"]
    if " : " in line and not head["rest"] and not is_aside(line):
        return True
    if is_aside(line) or is_default(line) or (under_prose and not described):
        return False
    is_word = names.istitle() and names.isalpha() and len(names) > 2
    if head["rest"]:  # as in `size int, optional`
        return described and not is_word and line[-1] not in ".:" and line.count(" ") < 4
    if head["colon"]:
        return not is_word or (described and bool(head["type"]))
    return described or " " not in line


def _results(lines: list[str], body: range, in_example: set[int]) -> Iterator[Entry]:
    first, after_prose = True, -1
    for span in items(lines, body, _continues, in_example):
        head, below = lines[span.start].lstrip(), text_below(lines, span)
        if is_aside(head):
            after_prose = span.stop
            continue
        found, described = _HEAD.fullmatch(head), _is_described(lines, span)
        under_prose = span.start == after_prose
        in_words = ends_sentence(head) or head.endswith(":") or (below and not described)
        if found and found["colon"] and (first or _is_param(found, described, under_prose)):
            yield Entry(type=found["type"].strip(), text=below, lines=span)
        elif first and in_words and " " in head:
            yield Entry(text=f"{head}\n{below}", lines=span)
            after_prose = span.stop
        elif first or (not in_words and _is_type(head, described, under_prose)):
            yield Entry(type=head.partition(": ")[2].strip() or head, text=below, lines=span)
        else:
            after_prose = span.stop
        first = False


def _is_type(head: str, described: bool, under_prose: bool) -> bool:
    if head.startswith(("-", "* ", "http:", "https:")):
        return False
    return described or (not under_prose and bool(_TYPE.fullmatch(head)))


def _is_described(lines: list[str], span: range) -> bool:
    return len(span) > 1 and indent_of(lines[span[-1]]) > indent_of(lines[span.start])


def _continues(above: str, text: str) -> bool:
    if above.endswith("\\") or is_default(text):
        return True
    found = _HEAD.fullmatch(text)
    starts_entry = " : " in text or (found and not found["rest"])
    return not starts_entry and is_wrapped(above, text)


def render(doc: Doc, convention: Convention, width: int) -> list[list[str]]:
    def item(head: str, entry: Entry) -> list[str]:
        return [head, *(wrap("    ", entry.text, width, "    ") if entry.text else [])]

    def param(entry: Entry) -> list[str]:
        type_ = f" : {param_type(entry, convention)}" if entry.type else ""
        return item(param_name(entry, convention) + type_, entry)

    # The style has no way to leave a result's type out.
    sections = {
        "Parameters": [param(entry) for entry in doc.params],
        "Attributes": [param(entry) for entry in doc.attributes],
        "Returns": [item(entry.type or "object", entry) for entry in doc.returns],
        "Yields": [item(entry.type or "object", entry) for entry in doc.yields],
        "Raises": [item(entry.type, entry) for entry in doc.raises],
    }
    return [[label, "-" * len(label), *chain(*body)] for label, body in sections.items() if body]
