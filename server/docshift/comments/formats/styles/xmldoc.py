"""C#'s XML comments."""

import re
from collections.abc import Iterator

from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.formats.convention import Convention
from docshift.comments.prose import JoinedLines, wrap

_ENTRIES = {"param": "params", "typeparam": "params", "returns": "returns", "exception": "raises"}
# An entry that is nested in one of these is part of its text.
_TOP_LEVEL = (*_ENTRIES, "summary", "remarks", "example", "code", "c", "value")
_MARKUP = re.compile(
    r"(?s)<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)"
    rf"|<(?P<closing>/?)(?P<name>{'|'.join(_TOP_LEVEL)})(?![\w:.-])"
    r"(?P<attributes>(?:\"[^\"<]*+\"|'[^'<]*+'|[^<>\"']++|[\"'])*+)>"
)
_SUBJECT = re.compile(r"""\b(?:name|cref)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_KEYWORDS = ("true", "false", "null")


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    joined = JoinedLines(lines)
    for opening, closing in _elements(joined.text):
        name, content = opening["name"], joined.text[opening.end() : closing.start()]
        if name == "summary":
            doc.summary = doc.summary or content.strip()
            traits["summary_below"] = content.startswith("\n")
        elif name in _ENTRIES:
            found = _SUBJECT.search(opening["attributes"])
            subject = (found[1] or found[2] or "").strip() if found else ""
            label = {"param": subject, "typeparam": f"<{subject}>"}.get(name, "")
            type_ = subject.removeprefix("T:") if name == "exception" else ""
            span, columns = joined.locate(opening.start(), closing.end())
            entry = Entry(label, type_, content.strip(), lines=span, columns=columns)
            doc.section(_ENTRIES[name]).append(entry)
    return 0  # Nothing outside an element is a summary.


def _elements(xml: str) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """Give the opening and closing tag of each outermost element. An empty one's tag is both.

    Docs are often not well formed, so an element that is never closed hides nothing after it.
    """
    tags = [tag for tag in _MARKUP.finditer(xml) if tag["name"]]
    closed_at: dict[int, int] = {}
    unclosed: dict[str, list[int]] = {}
    for index, tag in enumerate(tags):
        if tag["attributes"].endswith("/"):
            closed_at[index] = index
        elif not tag["closing"]:
            unclosed.setdefault(tag["name"], []).append(index)
        elif unclosed.get(tag["name"]):
            closed_at[unclosed[tag["name"]].pop()] = index
    end = -1
    for index, tag in enumerate(tags):
        if index > end and index in closed_at:
            end = closed_at[index]
            yield tag, tags[end]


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
