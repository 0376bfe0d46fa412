"""PHPDoc: `@param type $name text`."""

import re
from dataclasses import replace

from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.styles.tags import (
    SECTION_OF,
    Tag,
    find_tags,
    read_tags,
    split_word,
    tag,
)
from docshift.comments.prose import flatten

_ANALYSER_TAG = re.compile(r"(?:phpstan|psalm)-(param|return|throws)")
_TYPE_TOKEN = re.compile(r"""'[^'\n]*'|"[^"\n]*"|[=-]>|[<{(\[\])}>$]|\s+""")
_VARIABLE = r"(?:&\s*)?(?:\.\.\.\s*)?\$(?P<name>\w+)(?:,?\.\.\.)?\s*(?P<text>.*)"
# A few plain words may be left of a type that is not well formed, as in `array of int $sizes`.
_PARAM = re.compile(
    rf"(?s)(?P<words>(?:(?![A-Z][a-z]* [a-z])[^\s$&.]++[ \t]++){{0,3}}?){_VARIABLE}"
)


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    tags = list(find_tags(lines))
    first = read_tags(tags, lines, doc, traits, _entry)
    analysed = [
        (SECTION_OF[m[1]], each) for each in tags if (m := _ANALYSER_TAG.fullmatch(each.label))
    ]
    for section in {section for section, _ in analysed}:
        _merge(
            doc.section(section),
            [_entry(s, each, traits) for s, each in analysed if s == section],
            section,
        )
    return first


def _merge(entries: list[Entry], analysed: list[Entry], section: str) -> None:
    """Add PHPStan's and Psalm's entries. One that repeats an entry joins its `related_lines`."""

    def subject(entry: Entry) -> str:
        return entry.type if section == "raises" else entry.name

    places = {subject(entry): place for place, entry in reversed(list(enumerate(entries)))}
    related_lines: dict[int, list[range]] = {}
    for entry in analysed:
        if subject(entry) in places and (entry.name or section != "params"):
            related_lines.setdefault(places[subject(entry)], []).append(entry.lines)
        else:
            places[subject(entry)] = len(entries)
            entries.append(entry)
    for place, spans in related_lines.items():
        entries[place] = replace(entries[place], related_lines=tuple(spans))
    entries.sort(key=lambda entry: entry.lines.start)


def _entry(section: str, found: Tag, _traits: Traits) -> Entry:
    type_, text = _split_type(found.text)
    if section == "params":
        # The type may be missing, but `$this` before a name is a type.
        untyped = found.text.startswith(("$", "&", "...")) and type_ != "$this"
        if untyped and (param := _PARAM.fullmatch(found.text)):
            return found.entry(param["name"], "", param["text"])
        if param := _PARAM.fullmatch(text):
            return found.entry(param["name"], flatten(f"{type_} {param['words']}"), param["text"])
    return found.entry("", flatten(type_), text)


def _split_type(text: str) -> tuple[str, str]:
    """Split off a type, which has spaces only in brackets, around `|` and `&`, and after `):`."""
    depth = 0
    for token in _TYPE_TOKEN.finditer(text):
        start, end = token.span()
        if token[0] in "<{([":
            depth += 1
        elif token[0] in ">})]":
            depth -= 1
        elif depth <= 0 and token[0] == "$" and start and text[start - 1] not in "|?":
            type_ = text[:start].rstrip("&. \t\n")
            return type_, text[len(type_) :].lstrip()
        elif depth <= 0 and token[0].isspace():
            continues = text.endswith(("|", "&", "):", ") :"), 0, start)
            if not (
                continues or text.startswith(("|", "& "), end) or text.startswith(") :", start - 1)
            ):
                return text[:start], text[end:]
    return (text, "") if depth <= 0 else split_word(text)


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
