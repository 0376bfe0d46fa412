"""JSDoc and TSDoc: `@param` tags, with types in braces or without."""

import re

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.styles.tags import parse_tags, split_bracketed, tag

_NAME = re.compile(r"(?s)(?:\[([^=\]]+)(=.*?)?\](?=\s|$)|(\S+))\s*(.*)")
_PRIMITIVE = re.compile(r"(?i)\b(string|number|boolean)\b")


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    first = parse_tags(lines, doc, traits, _entry)
    if entries := doc.params + doc.returns:
        traits["style"] = "jsdoc" if any(entry.type for entry in entries) else "tsdoc"
    return first


def _entry(section: str, text: str, traits: Traits) -> Entry:
    type_, text = split_bracketed(text, "{}")
    if type_ in ("*", "any", "Any", "unknown"):
        traits["any_type"] = type_
    if primitive := _PRIMITIVE.search(type_):
        traits["capital_types"] = primitive[0].istitle()
    name, default, optional = "", "", False
    if section == "params" and (match := _NAME.match(text)):
        name, default, text = match[1] or match[3], match[2] or "", match[4]
        optional = match[1] is not None
    if text and section in ("params", "returns"):
        traits["hyphen" if section == "params" else "return_hyphen"] = text.startswith("- ")
    return Entry(name, type_.removeprefix("..."), re.sub(r"^-\s+", "", text), optional, default[1:])


def render(doc: Doc, convention: Convention, width: int) -> list[list[str]]:
    def write(label: str, type_: str, name: str, text: str, hyphen: bool) -> list[str]:
        case = str.title if convention.capital_types else str.lower
        braced = "{" + _PRIMITIVE.sub(lambda match: case(match[0]), type_) + "}" if type_ else ""
        return tag([label, braced, name, "-" if hyphen and text else ""], text, width)

    params, results, raises = [], [], []
    for entry in doc.params:
        name = entry.name
        if entry.optional and entry.type and convention.marks_optional:
            shown = convention.shows_default and re.fullmatch(r"[\w.'\"-]+", entry.default)
            name = f"[{name}={entry.default}]" if shown else f"[{name}]"
        label, type_ = convention.params_label or "param", entry.type and entry.prefix + entry.type
        params += write(label, type_, name, entry.text, convention.hyphen)
    labels = (convention.returns_label or "returns", "yields")
    for label, entries in zip(labels, (doc.returns, doc.yields), strict=True):
        for entry in entries:
            results += write(label, entry.type, "", entry.text, convention.return_hyphen)
    for entry in doc.raises:
        label = convention.raises_label or "throws"
        if convention.style == "jsdoc":
            raises += write(label, entry.type, "", entry.text, convention.return_hyphen)
        else:  # TSDoc gives braces another meaning.
            raises += write(label, "", entry.type, entry.text, True)
    return [params, results, raises]
