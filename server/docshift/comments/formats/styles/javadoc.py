"""Javadoc: `@param name text`, with no types."""

from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.styles.tags import Tag, find_tags, read_tags, split_word, tag


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    return read_tags(list(find_tags(lines)), lines, doc, traits, _entry)


def _entry(section: str, found: Tag, _traits: Traits) -> Entry:
    word, rest = split_word(found.text)
    if section == "params":
        return found.entry(word, "", rest)
    return found.entry("", word, rest) if section == "raises" else found.entry("", "", found.text)


def render(doc: Doc, convention: Convention, width: int) -> list[list[str]]:
    throws = convention.raises_label or "throws"
    return [
        [line for entry in doc.params for line in tag(["param", entry.name], entry.text, width)],
        [line for entry in doc.returns for line in tag(["return"], entry.text, width)],
        [line for entry in doc.raises for line in tag([throws, entry.type], entry.text, width)],
    ]
