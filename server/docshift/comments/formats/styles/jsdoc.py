"""JSDoc and TSDoc: `@param` tags, with types in braces or without."""

import re
from collections.abc import Iterator
from itertools import pairwise

from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.styles.examples import in_markup_example
from docshift.comments.formats.styles.extents import ends_mid_phrase
from docshift.comments.formats.styles.tags import (
    SECTION_OF,
    Tag,
    find_tags,
    read_tags,
    split_bracketed,
    split_word,
    tag,
)
from docshift.comments.prose import JoinedLines, indent_of

_PRIMITIVE = re.compile(r"(?i)\b(string|number|boolean)\b")
_OTHER_LABELS = "deprecated|see|since|internal|private|protected|public|override|template|example"
# A tag that follows other text on its line, or a code span, in which there are none.
_LATER_TAG = re.compile(
    rf"`[^`]*`|(?<=\s)@({'|'.join(SECTION_OF)}|{_OTHER_LABELS})(?:\s+|$|(?=\{{))"
)


def parse(lines: list[str], doc: Doc, traits: Traits) -> int | None:
    if any(" @" in line.lstrip() for line in lines):
        tags = _find_tags_within_lines(lines)
    else:
        tags = list(find_tags(lines))
    first = read_tags(list(_own_tags(tags)), lines, doc, traits, _entry)
    if first is not None and tags[0].columns and not doc.summary:
        doc.summary = "\n".join([*lines[:first], lines[first][: tags[0].columns[0]]]).strip()
    if entries := doc.params + doc.returns:
        traits["style"] = "jsdoc" if any(entry.type for entry in entries) else "tsdoc"
    return first


def _find_tags_within_lines(lines: list[str]) -> list[Tag]:
    """Find tags as TypeScript does, which reads several on a line: `Sum. @param a x @param b y`."""
    joined = JoinedLines(lines)
    in_example = in_markup_example(joined)
    pieces, offsets = [], []  # The lines are cut before each such tag.
    for number, line in enumerate(lines):
        cuts = [] if number in in_example else list(_later_tags(line, len(lines) == 1))
        for start, end in pairwise([0, *cuts, len(line)]):
            pieces.append(line[start:end].rstrip())
            offsets.append(joined.starts[number] + start)
    tags = []
    for each in find_tags(pieces):
        first, last = each.lines[0], each.lines[-1]
        start = offsets[first] + pieces[first].index("@")
        span, columns = joined.locate(start, offsets[last] + len(pieces[last]))
        tags.append(Tag(each.label, each.text, span, columns))
    return tags


def _later_tags(line: str, whole_doc: bool) -> Iterator[int]:
    """Give the column of each tag after a line's start, unless a sentence only mentions it."""
    margin = indent_of(line)
    among_tags = line.startswith("@", margin)
    for found in _LATER_TAG.finditer(line, margin + 1) if "@" in line else ():
        if found[1]:
            before = line[max(found.start() - 12, 0) : found.start()].rstrip()
            if among_tags or before.endswith(".") or (whole_doc and not ends_mid_phrase(before)):
                among_tags = True
                yield found.start()


def _own_tags(tags: list[Tag]) -> Iterator[Tag]:
    """Leave out the signature that follows `@callback` or `@overload`, which ends at its result."""
    nested = False
    for each in tags:
        section = SECTION_OF.get(each.label)
        if not (nested and section in ("params", "returns")):
            yield each
        nested = each.label in ("callback", "overload") or (nested and section != "returns")


def _entry(section: str, found: Tag, traits: Traits) -> Entry:
    type_, text = split_bracketed(found.text, "{}")
    name, default, optional = "", "", False
    if section == "params":
        bracketed, rest = split_bracketed(text, "[]")
        optional = bool(bracketed)
        name, text = (bracketed, rest) if optional else split_word(text)
        name, _, default = name.partition("=")
        if not type_:  # It may come after the name.
            type_, text = split_bracketed(text, "{}")
    if type_ in ("*", "any", "Any", "unknown"):
        traits["any_type"] = type_
    if primitive := _PRIMITIVE.search(type_):
        traits["capital_types"] = primitive[0].istitle()
    if text and section in ("params", "returns"):
        traits["hyphen" if section == "params" else "return_hyphen"] = text.startswith("- ")
    text = text[1:].lstrip() if text.startswith(("- ", "-\n")) else text
    return found.entry(name.strip(), type_.removeprefix("..."), text, optional, default.strip())


def render(doc: Doc, convention: Convention, width: int) -> list[list[str]]:
    def write(label: str, type_: str, name: str, text: str, hyphen: bool) -> list[str]:
        case = str.title if convention.capital_types else str.lower
        braced = "{" + _PRIMITIVE.sub(lambda match: case(match[0]), type_) + "}" if type_ else ""
        return tag([label, braced, name, "-" if hyphen and text else ""], text, width)

    params, results, raises = [], [], []
    owners = {entry.name.partition(".")[0] for entry in doc.params if "." in entry.name}
    for entry in doc.params:
        name = entry.name
        text = "" if name in owners and not convention.pattern_text else entry.text
        if entry.optional and entry.type and convention.marks_optional:
            shown = convention.shows_default and re.fullmatch(r"[\w.'\"-]+", entry.default)
            name = f"[{name}={entry.default}]" if shown else f"[{name}]"
        label, type_ = convention.params_label or "param", entry.type and entry.prefix + entry.type
        params += write(label, type_, name, text, convention.hyphen)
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
