"""Sphinx style: `:param name:` fields."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.styles.examples import in_rest_example
from docshift.comments.formats.styles.extents import extent, is_wrapped, text_below
from docshift.comments.formats.styles.names import param_name, read_param
from docshift.comments.prose import indent_of, wrap

_KINDS = {
    **dict.fromkeys(("param", "parameter", "arg", "argument"), "params"),
    **dict.fromkeys(("keyword", "kwarg", "kwparam"), "params"),
    **dict.fromkeys(("type", "paramtype", "rtype"), "type"),
    **dict.fromkeys(("return", "returns"), "returns"),
    **dict.fromkeys(("yield", "yields"), "yields"),
    **dict.fromkeys(("raise", "raises", "except", "exception"), "raises"),
    "ivar": "attributes",
}
_FIELD = re.compile(
    rf"\s*:(?P<label>{'|'.join(_KINDS)})(?:\s++(?P<argument>(?:(?::\w++)++:`[^`]*+`|[^:])*+))?"
    r":(?!`)\s*(?P<text>.*)"
)


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    fields = list(_fields(lines))
    if not fields:
        return None
    traits["style"] = "sphinx"
    types: dict[str, str] = {}
    type_lines: dict[str, list[range]] = {}
    for field, span in fields:
        kind, argument = _KINDS[field["label"]], (field["argument"] or "").strip()
        text = f"{field['text']}\n{text_below(lines, span)}".strip()
        if field["label"] == "type" and not argument:  # A property's own type.
            continue
        if kind == "type":
            types[argument.lstrip("\\*")] = text
            type_lines.setdefault(argument.lstrip("\\*"), []).append(span)
            continue
        if kind not in ("yields", "attributes"):
            traits[f"{kind}_label"] = field["label"]
        if kind in ("params", "attributes"):
            type_, _, name = argument.rpartition(" ")
            doc.section(kind).append(read_param(name, type_, text, span))
        else:
            doc.section(kind).append(Entry(type=argument, text=text, lines=span))
    if any(entry.type or entry.name in types for entry in doc.params):
        traits["inline_types"] = any(entry.type for entry in doc.params)
    related_lines = {name: tuple(spans) for name, spans in type_lines.items()}

    def typed(entry: Entry) -> Entry:
        return replace(entry, type=types[entry.name], related_lines=related_lines[entry.name])

    doc.params = [typed(e) if e.name and e.name in types else e for e in doc.params]
    if "" in types:
        doc.returns = [typed(entry) for entry in doc.returns or [Entry()]]
    results = [span.start for field, span in fields if field["label"].startswith(("ret", "raise"))]
    if doc.params and results:
        traits["blank_between_sections"] = not lines[results[0] - 1]
    return fields[0][1].start


def _fields(lines: list[str]) -> Iterator[tuple[re.Match[str], range]]:
    """Give each field that is not inside an example or in the text of another, and its lines."""
    found = {
        n: field for n, line in enumerate(lines) if ":" in line and (field := _FIELD.match(line))
    }
    if not found:
        return
    in_example, starts, nested_until = in_rest_example(lines), list[int](), 0
    for number in found:
        if number in in_example or number < nested_until:
            continue
        # A nested list needs a blank line above it. Without one, the indentation is a mistake.
        if (
            starts
            and not lines[number - 1]
            and indent_of(lines[number]) > indent_of(lines[starts[-1]]) + 1
        ):
            nested_until = extent(lines, range(starts[-1], len(lines)), is_wrapped, in_example).stop
        if number >= nested_until:
            starts.append(number)
    for start, stop in pairwise([*starts, len(lines)]):
        yield found[start], extent(lines, range(start, stop), is_wrapped, in_example)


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
        results += field("yields", entry.text) if entry.text else []
    for entry in doc.raises:
        raises += field(f"{convention.raises_label or 'raises'} {entry.type}", entry.text)
    return [params, results, raises]
