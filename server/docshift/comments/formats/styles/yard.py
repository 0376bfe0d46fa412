"""YARD: `@param name [Type] text`, or with the type first."""

from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.styles.tags import (
    SECTION_OF,
    Tag,
    find_tags,
    read_tags,
    split_bracketed,
    split_word,
    tag,
)
from docshift.comments.prose import indent_of


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    tags = list(find_tags(lines, continues=lambda _above, _text: False))
    # An indented tag belongs to an `@overload`, a directive or an example. One space is a typo.
    margin = min(indent_of(line) for line in lines if line) if tags else 0
    own = [each for each in tags if indent_of(lines[each.lines.start]) <= margin + 1]
    # A directive such as `@!macro` may stand for the summary, so it is left as part of that.
    own = [each for each in own if not each.label.startswith("!")]
    first = read_tags(own, lines, doc, traits, _entry)
    if any(SECTION_OF.get(each.label) in ("params", "returns") for each in tags):
        traits["style"] = "yard"
    return first


def _entry(section: str, found: Tag, traits: Traits) -> Entry:
    type_, text = split_bracketed(found.text, "[]")
    if section != "params":
        return found.entry("", type_, text)
    name, text = split_word(text)
    later, text = split_bracketed(text, "[]")
    if type_ or later:
        traits["inline_types"] = bool(type_)
    return found.entry(name.strip("*&:"), type_ or later, text)


def render(doc: Doc, convention: Convention, width: int) -> list[list[str]]:
    def write(label: str, entry: Entry) -> list[str]:
        words = [entry.name, entry.type and f"[{entry.type}]"]
        return tag([label, *(words[::-1] if convention.inline_types else words)], entry.text, width)

    # Brackets after `@yield` would hold the block's parameters.
    results = [write("yield", Entry(text=entry.text)) for entry in doc.yields]
    results += [write("return", entry) for entry in doc.returns]
    return [
        [line for entry in doc.params for line in write("param", entry)],
        [line for lines in results for line in lines],
        [line for entry in doc.raises for line in write("raise", entry)],
    ]
