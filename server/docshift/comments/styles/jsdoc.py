"""JSDoc and TSDoc: `@param` tags, with types in braces or without."""

import re
from itertools import pairwise

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.prose import wrap

_SECTIONS = {
    "param": "params",
    "arg": "params",
    "argument": "params",
    "return": "returns",
    "returns": "returns",
    "yield": "yields",
    "yields": "yields",
    "throws": "raises",
    "exception": "raises",
}
_TAG = re.compile(r"\s*@(\w+)\s*")
_NAME = re.compile(r"(?s)(?:\[([^=\]]+)(=.*?)?\](?=\s|$)|(\S+))\s*(.*)")
_PRIMITIVE = re.compile(r"(?i)\b(string|number|boolean)\b")


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    tags = [(number, tag) for number, line in enumerate(lines) if (tag := _TAG.match(line))]
    ends = [number for number, _ in tags] + [len(lines)]
    previous = None
    for (start, end), (_, tag) in zip(pairwise(ends), tags, strict=True):
        text = "\n".join([lines[start][tag.end() :], *lines[start + 1 : end]]).strip()
        if tag[1] in ("description", "desc", "summary", "classdesc") and not doc.summary:
            doc.summary = text
        if (section := _SECTIONS.get(tag[1])) is None:
            continue
        if section != "yields":
            traits[f"{section}_label"] = tag[1]
        if previous not in (None, section):
            traits["blank_between_sections"] = not lines[start - 1]
        previous = section
        doc.section(section).append(_entry(section, text, traits))
    if entries := doc.params + doc.returns:
        traits["style"] = "jsdoc" if any(entry.type for entry in entries) else "tsdoc"
    return tags[0][0] if tags else None


def _entry(section: str, text: str, traits: Traits) -> Entry:
    type_, text = _split_type(text)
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


def _split_type(text: str) -> tuple[str, str]:
    if text.startswith("{") and not text.startswith("{@"):
        depth = 0
        for index, character in enumerate(text):
            depth += (character == "{") - (character == "}")
            if depth == 0:
                return " ".join(text[1:index].split()), text[index + 1 :].strip()
    return "", text


def render(doc: Doc, convention: Convention, width: int) -> list[list[str]]:
    def tag(label: str, type_: str, name: str, text: str, hyphen: bool) -> list[str]:
        case = str.title if convention.capital_types else str.lower
        braced = "{" + _PRIMITIVE.sub(lambda match: case(match[0]), type_) + "}" if type_ else ""
        words = [f"@{label}", braced, name, "-" if hyphen and text else ""]
        return wrap(" ".join(filter(None, words)) + " ", text, width, "  ")

    params, results, raises = [], [], []
    for entry in doc.params:
        name = entry.name
        if entry.optional and entry.type and convention.marks_optional:
            shown = convention.shows_default and re.fullmatch(r"[\w.'\"-]+", entry.default)
            name = f"[{name}={entry.default}]" if shown else f"[{name}]"
        type_ = entry.type and entry.prefix + entry.type
        params += tag(
            convention.params_label or "param", type_, name, entry.text, convention.hyphen
        )
    labels = (convention.returns_label or "returns", "yields")
    for label, entries in zip(labels, (doc.returns, doc.yields), strict=True):
        for entry in entries:
            results += tag(label, entry.type, "", entry.text, convention.return_hyphen)
    for entry in doc.raises:
        label = convention.raises_label or "throws"
        if convention.style == "jsdoc":
            raises += tag(label, entry.type, "", entry.text, convention.return_hyphen)
        else:  # TSDoc gives braces another meaning.
            raises += tag(label, "", entry.type, entry.text, True)
    return [section for section in (params, results, raises) if section]
