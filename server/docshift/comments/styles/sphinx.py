"""Sphinx style: `:param name:` fields."""

import re
from dataclasses import replace

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.prose import items, wrap
from docshift.comments.styles.names import param_name, read_param

_FIELD = re.compile(
    r"\s*:(?:(?P<params>param|parameter|arg|argument|keyword)|(?P<type>type)|(?P<returns>returns?)"
    r"|(?P<rtype>rtype)|(?P<yields>yields?)|(?P<raises>raises?|except|exception)"
    r"|(?P<attributes>ivar))"
    r"(?: +((?::\w+:`[^`]*`|[^:])*))?:(?:\s+(.*)|$)"
)


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    starts = [number for number, line in enumerate(lines) if _FIELD.match(line)]
    if not starts:
        return None
    traits["style"] = "sphinx"
    types: dict[str, str] = {}
    type_lines: dict[str, list[range]] = {}
    for head, rest, span in items(lines, range(starts[0], len(lines))):
        field = _FIELD.match(head)
        if field is None:
            continue
        kind, label = next((k, v) for k, v in field.groupdict().items() if v)
        argument, text = (field[8] or "").strip(), f"{field[9] or ''}\n{rest}".strip()
        if kind in ("type", "rtype"):
            types[argument.lstrip("\\*")] = text
            type_lines.setdefault(argument.lstrip("\\*"), []).append(span)
            continue
        if kind not in ("yields", "attributes"):
            traits[f"{kind}_label"] = label
        if kind in ("params", "attributes"):
            type_, _, name = argument.rpartition(" ")
            doc.section(kind).append(read_param(name, type_, text, span))
        else:
            doc.section(kind).append(Entry(type=argument, text=text, lines=span))
    if any(entry.type or entry.name in types for entry in doc.params):
        traits["inline_types"] = any(entry.type for entry in doc.params)

    def typed(entry: Entry) -> Entry:
        if entry.name not in types:
            return entry
        return replace(entry, type=types[entry.name], companions=tuple(type_lines[entry.name]))

    doc.params = [typed(entry) for entry in doc.params]
    if "" in types:
        doc.returns = [typed(entry) for entry in doc.returns or [Entry()]]
    results = [n for n in starts if lines[n].lstrip().startswith((":return", ":raise"))]
    if doc.params and results:
        traits["blank_between_sections"] = not lines[results[0] - 1]
    return starts[0]


def render(doc: Doc, convention: Convention, width: int) -> list[list[str]]:
    def field(head: str, text: str) -> list[str]:
        return wrap(f":{head}: ", text, width, "    ")

    params, results, raises = [], [], []
    for entry in doc.params:
        name = param_name(entry, convention)
        inline = convention.inline_types and entry.type and not re.search(r"[\s:]", entry.type)
        head = f"{entry.type} {name}" if inline else name
        params += field(f"{convention.params_label or 'param'} {head}", entry.text)
        if entry.type and not inline:
            params += field(f"type {name}", entry.type)
    for entry in doc.attributes:
        params += field(f"ivar {entry.name}", entry.text)
    for entry in doc.returns:
        results += field(convention.returns_label or "return", entry.text) if entry.text else []
        results += field("rtype", entry.type) if entry.type else []
    for entry in doc.yields:
        results += field("yields", entry.text or entry.type)
    for entry in doc.raises:
        raises += field(f"{convention.raises_label or 'raises'} {entry.type}", entry.text)
    return [params, results, raises]
