"""PHPDoc: `@param type $name text`."""

import re

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.prose import flatten
from docshift.comments.styles.tags import parse_tags, tag

_PARAM = re.compile(r"(?s)(.*?)\s*&?(?:\.\.\.)?\$(\w+)\s*(.*)")


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    return parse_tags(lines, doc, traits, _entry)


def _entry(section: str, text: str, _traits: Traits) -> Entry:
    if section == "params" and (match := _PARAM.fullmatch(text)):
        return Entry(match[2], flatten(match[1]), match[3])
    depth = 0
    for index, character in enumerate(text):  # A type may have spaces inside its brackets.
        depth += (character in "<{(") - (character in ">})")
        if character.isspace() and depth <= 0:
            return Entry(type=flatten(text[:index]), text=text[index:].strip())
    return Entry(type=flatten(text))


def render(doc: Doc, convention: Convention, width: int) -> list[list[str]]:
    params, results, raises = [], [], []
    for entry in doc.params:
        params += tag(["param", entry.type, f"{entry.prefix}${entry.name}"], entry.text, width)
    for entry in doc.returns:
        results += tag(["return", entry.type or convention.any_type], entry.text, width)
    for entry in doc.yields:
        results += tag(["return", "\\Generator"], entry.text, width)
    for entry in doc.raises:
        raises += tag(["throws", entry.type], entry.text, width)
    return [params, results, raises]
