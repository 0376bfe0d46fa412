"""Google style: `Args:` and its indented entries."""

import re
from itertools import chain, takewhile

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.prose import indent_of, items, wrap
from docshift.comments.styles.names import param_name, param_type, read_param

_HEADING = re.compile(
    r"\s*(?:(?P<params>(?:Keyword )?Arg(?:ument)?s|Parameters|Params)|(?P<returns>Returns?)"
    r"|(?P<yields>Yields?)|(?P<raises>Raises)):"
)
_PARAM = re.compile(r"([\\*]*\w+)\s*(?:\((.*?)\))?\s*:\s*(.*)")
_TYPED = re.compile(r"(?s)((?:[\w.`'\"]+(?:\[.*?\])?(?: \| | or )?)+):\s+(.*)")


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    first = None
    for number, line in enumerate(lines):
        heading = _HEADING.fullmatch(line)
        if heading is None or (name := heading.lastgroup) is None:
            continue
        margin = indent_of(line)
        body = _indented(lines[number + 1 :], margin)
        if not any(body):
            continue
        if first is None:
            first = number
            traits["section_indent"] = indent_of(next(filter(None, body))) - margin
        else:
            traits["blank_between_sections"] = not lines[number - 1]
        if name != "yields" and not heading[name].startswith("Keyword"):
            traits[f"{name}_label"] = heading[name]
        doc.section(name).extend(_entries(name, body))
    if first is not None:
        traits["style"] = "google"
    return first


def _indented(lines: list[str], margin: int) -> list[str]:
    return list(takewhile(lambda line: not line or indent_of(line) > margin, lines))


def _entries(section: str, body: list[str]) -> list[Entry]:
    if section == "params":
        matches = ((_PARAM.fullmatch(head), rest) for head, rest in items(body))
        return [read_param(m[1], m[2] or "", f"{m[3]}\n{rest}") for m, rest in matches if m]
    texts = [f"{head}\n{rest}" for head, rest in items(body)]
    if section != "raises":
        texts = ["\n".join(line.strip() for line in body)]
    typed = ((_TYPED.fullmatch(text), text) for text in texts)
    return [Entry(type=m[1], text=m[2]) if m else Entry(text=text) for m, text in typed]


def render(doc: Doc, convention: Convention, width: int) -> list[list[str]]:
    step = " " * convention.section_indent

    def param(entry: Entry) -> list[str]:
        type_ = f" ({param_type(entry, convention)})" if entry.type else ""
        return wrap(f"{step}{param_name(entry, convention)}{type_}: ", entry.text, width, step * 2)

    def typed(entry: Entry, hanging: str) -> list[str]:
        head = entry.type + ": " * bool(entry.type and entry.text)
        return wrap(step + head, entry.text, width, hanging)

    sections = {
        convention.params_label or "Args": [param(entry) for entry in doc.params],
        convention.returns_label or "Returns": [typed(entry, step) for entry in doc.returns],
        "Yields": [typed(entry, step) for entry in doc.yields],
        "Raises": [typed(entry, step * 2) for entry in doc.raises],
    }
    return [[f"{label}:", *chain(*entries)] for label, entries in sections.items() if entries]
