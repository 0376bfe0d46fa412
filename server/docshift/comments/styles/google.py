"""Google style: `Args:` and its indented entries."""

import re
from itertools import chain

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.prose import indent_of, items, trimmed, wrap
from docshift.comments.styles.names import param_name, param_type, read_param

_HEADING = re.compile(
    r"\s*(?:(?P<params>(?:Keyword )?Arg(?:ument)?s|Parameters|Params)|(?P<returns>Returns?)"
    r"|(?P<yields>Yields?)|(?P<raises>Raises)|(?P<attributes>Attributes)):"
)
_PARAM = re.compile(r"([\\*]*\w+)\s*(?:\((.*?)\))?\s*:\s*(.*)")
_NAME = r"[\w.`'\"]+"
_TYPED = re.compile(rf"(?s)({_NAME}(?:(?: \| | or ){_NAME})*(?:\[[^:]*)?):\s+(.*)")


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    first = None
    for number, line in enumerate(lines):
        heading = _HEADING.fullmatch(line)
        if heading is None or (name := heading.lastgroup) is None:
            continue
        margin = indent_of(line)
        below = range(number + 1, len(lines))
        end = next((n for n in below if lines[n] and indent_of(lines[n]) <= margin), len(lines))
        if not (body := trimmed(lines, range(number + 1, end))):
            continue
        if first is None:
            first = number
            traits["section_indent"] = indent_of(next(lines[n] for n in body if lines[n])) - margin
        else:
            traits["blank_between_sections"] = not lines[number - 1]
        if name not in ("yields", "attributes") and not heading[name].startswith("Keyword"):
            traits[f"{name}_label"] = heading[name]
        doc.section(name).extend(_entries(name, lines, body))
    if first is not None:
        traits["style"] = "google"
    return first


def _entries(section: str, lines: list[str], body: range) -> list[Entry]:
    found = items(lines, body)
    if section in ("params", "attributes"):
        matches = ((_PARAM.fullmatch(head), rest, span) for head, rest, span in found)
        return [read_param(m[1], m[2] or "", f"{m[3]}\n{rest}", at) for m, rest, at in matches if m]
    texts = [(f"{head}\n{rest}", span) for head, rest, span in found]
    if section != "raises":
        texts = [("\n".join(lines[number].strip() for number in body), body)]
    typed = ((_TYPED.fullmatch(text), text, span) for text, span in texts)
    return [Entry("", m[1] if m else "", m[2] if m else text, lines=at) for m, text, at in typed]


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
        "Attributes": [param(entry) for entry in doc.attributes],
        convention.returns_label or "Returns": [typed(entry, step) for entry in doc.returns],
        "Yields": [typed(entry, step) for entry in doc.yields],
        "Raises": [typed(entry, step * 2) for entry in doc.raises],
    }
    return [[f"{label}:", *chain(*entries)] for label, entries in sections.items() if entries]
