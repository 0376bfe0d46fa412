"""NumPy style: underlined headings, and `name : type` above each text."""

import re
from itertools import chain, pairwise

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.prose import items, wrap
from docshift.comments.styles.names import param_name, param_type, read_param

_SECTIONS = {
    "Parameters": "params",
    "Other Parameters": "params",
    "Attributes": "attributes",
    "Returns": "returns",
    "Yields": "yields",
    "Raises": "raises",
}


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    headings = [n for n, line in enumerate(lines[1:]) if re.fullmatch(r"\s*-{3,}", line)]
    known = [number for number in headings if lines[number].strip() in _SECTIONS]
    for start, end in pairwise([*headings, len(lines)]):
        if start not in known:
            continue
        section = _SECTIONS[lines[start].strip()]
        for head, text, span in items(lines, range(start + 2, end)):
            names, colon, type_ = (part.strip() for part in head.partition(":"))
            if section in ("params", "attributes"):
                listed = (read_param(n.strip(), type_, text, span) for n in names.split(","))
                doc.section(section).extend(listed)
            else:
                doc.section(section).append(
                    Entry(type=type_ if colon else head, text=text, lines=span)
                )
    if not known:
        return None
    traits["style"] = "numpy"
    return headings[0]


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
