"""C#'s XML comments."""

import re

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.prose import wrap

_ELEMENT = re.compile(
    r"(?s)<(summary|param|typeparam|returns|exception)(?:\s+\w+\s*=\s*[\"'](.*?)[\"'])?\s*"
    r"(?:/>|>(.*?)</\1>)"
)
_KEYWORDS = ("true", "false", "null")


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    whole = "\n".join(lines)
    for element in _ELEMENT.finditer(whole):
        name, attribute, text = element[1], element[2] or "", (element[3] or "").strip()
        first, last = (whole.count("\n", 0, at) for at in element.span())
        span = range(first, last + 1)
        if name == "summary":
            doc.summary = doc.summary or text
            traits["summary_below"] = (element[3] or "").startswith("\n")
        elif name == "returns":
            doc.returns.append(Entry(text=text, lines=span))
        elif name == "exception":
            doc.raises.append(Entry(type=attribute.removeprefix("T:"), text=text, lines=span))
        else:
            label = attribute if name == "param" else f"<{attribute}>"
            doc.params.append(Entry(label, text=text, lines=span))
    return 0  # Nothing outside an element is a summary.


def render_summary(doc: Doc, convention: Convention, width: int) -> list[str]:
    return _element("summary", "", doc.summary, doc, width, convention.summary_below)


def render(doc: Doc, _convention: Convention, width: int) -> list[list[str]]:
    elements = [
        ("typeparam" if e.name.startswith("<") else "param", f' name="{e.name.strip("<>")}"', e)
        for e in doc.params
    ]
    elements += [("returns", "", entry) for entry in doc.returns + doc.yields]
    elements += [("exception", f' cref="{entry.type}"', entry) for entry in doc.raises]
    return [_element(name, attribute, e.text, doc, width) for name, attribute, e in elements]


def _element(
    name: str, attribute: str, text: str, doc: Doc, width: int, spread: bool = False
) -> list[str]:
    for keyword in _KEYWORDS:
        text = text.replace(f"<c>{keyword}</c>", f'<see langword="{keyword}"/>')
    for param in doc.params:
        text = text.replace(f"<c>{param.name}</c>", f'<paramref name="{param.name}"/>')
    opening, closing = f"<{name}{attribute}>", f"</{name}>"
    if spread or len(opening + text + closing) > width:
        return [opening, *wrap("", text, width), closing]
    return [opening + text + closing]
