"""Put new text into an existing doc, in any style: an entry, a type, a label or a summary."""

import re
from collections.abc import Sequence
from itertools import chain

from docshift.comments.doc import Doc, Entry
from docshift.comments.editing.editable_comment import EditableComment
from docshift.comments.editing.entry_rows import (
    HEADING_ROWS,
    heading_of,
    row_after,
    rows_of,
    short_name,
)
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.render import escaped, inner_width, summary_lines, tabbed
from docshift.comments.formats.styles import STYLES
from docshift.comments.prose import first_sentence, flatten, indent_of
from docshift.config import SECTIONS
from docshift.errors import SourceError

_OTHER_SECTION = re.compile(r"\s*(@\w|:\w+.*:( |$)|[A-Z][a-z]+( [A-Z][a-z]+)?:$|-{3,}$)")
_RELABELLED = {
    "returns": (r"([Rr])eturn", {"R": "Yield", "r": "yield"}),
    "yields": (r"([Yy])ield", {"Y": "Return", "y": "return"}),
}


def change_types(editable: EditableComment, changes: Sequence[tuple[str, str, str]]) -> None:
    """Give entries new types. Each change is a section, the entry's name, and the type."""
    whole, edits = editable.joined.text, {}
    entries = {(s, short_name(e.name)): e for s in SECTIONS for e in editable.doc.section(s)[::-1]}
    for section, name, type_ in changes:
        if (entry := entries.get((section, short_name(name)))) is None:
            raise SourceError(f"the entry of `{name}` was not found")
        fields = entry.related_lines if editable.is_string else ()
        start, end = editable.span((fields[0] if fields else entry.lines)[:1])
        # The type may be spelt as the name is, so look past the name where that comes first.
        named = rf"(?:\s*(?::r?type[^:]*:|[\\*]*{re.escape(name)}\b\s*[:(]))?+"
        old = re.compile(rf"{named}.*?(?<![\w@])({re.escape(entry.type)})(?!\w)")
        if not (found := old.match(whole, start + (entry.columns or [0])[0], end)):
            raise SourceError("its type spans several lines")
        edits[found.span(1)] = type_.replace("\\", "\\\\") if editable.is_string else type_
        editable.dropped.append(entry.type)
    editable.substitute(edits)


def relabel(editable: EditableComment, section: str, style: str) -> None:
    """Turn `Returns` into `Yields`, or back."""
    pattern, words = _RELABELLED[section]
    entry = editable.doc.section(section)[0]
    if not entry.lines or entry.related_lines:
        raise SourceError("its result has a type field, which a yield cannot have")
    number = heading_of(editable.texts, entry, style).start
    editable.dropped += re.findall(r"(?i)return\w*|yield\w*", editable.texts[number])[:1]
    editable.change(number, re.sub(pattern, lambda m: words[m[1]], editable.texts[number], count=1))
    if style == "numpy":
        label = editable.texts[number]
        editable.change(number + 1, label[: indent_of(label)] + "-" * len(label.strip()))


def add_entry(
    editable: EditableComment,
    section: str,
    entry: Entry,
    earlier: Sequence[str],
    convention: Convention,
    encoding: str,
) -> None:
    """Put an entry after those of the `earlier` parameters, or at its section's end."""
    style, alone = STYLES[convention.style], Doc()
    alone.section(section).append(entry)
    if style.render is None:
        raise SourceError("its style has no sections")
    sections = style.render(
        escaped(alone, convention, encoding),
        convention,
        inner_width(convention, editable.source.indent),
    )
    lines = tabbed(list(chain.from_iterable(sections)), convention, editable.source.indent)
    if not (siblings := [each for each in editable.doc.section(section) if rows_of(each)]):
        _add_section(editable, section, lines, convention)
        return
    lines, texts = lines[HEADING_ROWS.get(convention.style, 0) :], editable.texts
    before = [
        p for p in siblings if section != "params" or _comes_before(p.name, earlier, entry.name)
    ]
    at = (
        row_after(editable, max(max(rows_of(p)) for p in before))
        if before
        else min(rows_of(siblings[0]))
    )
    example = texts[min(rows_of(siblings[0]))]
    lines = [example[: indent_of(example)] + line[indent_of(lines[0]) :] for line in lines]
    spaced = len(siblings) > 1 and not texts[siblings[1].lines.start - 1]
    if spaced:
        lines = ["", *lines] if before else [*lines, ""]
    editable.insert(at, lines)


def replace_summary(
    editable: EditableComment, summary: str, convention: Convention, encoding: str
) -> None:
    """Replace the first sentence. What follows it on its last line stays."""
    texts, start = editable.texts, editable.body.start
    lines = summary_lines(
        escaped(Doc(summary), convention, encoding), convention, editable.source.indent
    )
    if convention.style == "xmldoc":
        lines = [line for each in lines if (line := re.sub("</?summary>", "", each))]
    if not (old := first_sentence(editable.doc.summary)):
        editable.insert(
            start, lines if convention.style != "xmldoc" else ["<summary>", *lines, "</summary>"]
        )
        return
    whole = "\n".join(texts)
    found = re.search(r"\s+".join(map(re.escape, flatten(old).split())), whole)
    assert found, "the summary was read from these rows"
    first, last = (whole.count("\n", 0, at) for at in found.span())
    head, tail = whole[: found.start()].rpartition("\n")[2], whole[found.end() :].partition("\n")[0]
    editable.dropped.append(found[0])
    new = (head + "\n".join(lines) + tail).split("\n")
    editable.change(first, new[0])
    editable.delete(set(range(first + 1, last + 1)))
    editable.insert(first + 1, new[1:])


def _add_section(
    editable: EditableComment, section: str, lines: list[str], convention: Convention
) -> None:
    place, texts, doc = SECTIONS.index(section), editable.texts, editable.doc
    above = [n for s in SECTIONS[:place] for e in doc.section(s) for n in rows_of(e)]
    below = [e for s in SECTIONS[place + 1 :] for e in doc.section(s) if e.lines]
    between = [""] if convention.blank_between_sections or convention.style in HEADING_ROWS else []
    other_sections = [
        n
        for n in editable.body[1:]
        if _OTHER_SECTION.match(texts[n]) and n not in editable.examples
    ]
    if above:
        editable.insert(row_after(editable, max(above)), between + lines)
    elif below:
        editable.insert(
            min(heading_of(texts, e, convention.style).start for e in below), lines + between
        )
    elif other_sections and convention.style != "xmldoc":
        is_underline = texts[other_sections[0]].lstrip().startswith("-")
        editable.insert(
            other_sections[0] - 1 if is_underline else other_sections[0], lines + between
        )
    else:
        blank = [""] if convention.blank_before_sections else []
        editable.insert(editable.body.stop, blank + lines)


def _comes_before(name: str, earlier: Sequence[str], new: str) -> bool:
    """The keys of an earlier parameter come earlier too, unless they are the new key's siblings."""
    parent = name.partition(".")[0]
    known = name in earlier or name.startswith("<")
    return known or (parent in earlier and parent != new.partition(".")[0])
