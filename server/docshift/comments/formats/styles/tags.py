"""Code shared by the styles whose entries start with `@tag`."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.formats.styles.examples import in_markup_example
from docshift.comments.formats.styles.extents import ends_sentence, extent, is_aside
from docshift.comments.prose import JoinedLines, wrap

SECTION_OF = {
    "param": "params",
    "arg": "params",
    "argument": "params",
    "return": "returns",
    "returns": "returns",
    "yield": "yields",
    "yields": "yields",
    "throws": "raises",
    "exception": "raises",
    "raise": "raises",
}
_SUMMARIES = ("description", "desc", "summary", "classdesc", "file", "fileoverview")
_TAG = re.compile(r"\s*@(!?[\w-]+)\s*")


class Tag(NamedTuple):
    label: str
    text: str  # what follows the label
    lines: range
    columns: tuple[int, int] | None = None

    def entry(
        self, name: str, type_: str, text: str, optional: bool = False, default: str = ""
    ) -> Entry:
        return Entry(name, type_, text, optional, default, "", self.lines, self.columns)


# Reads a tag of the given section.
ReadEntry = Callable[[str, Tag, Traits], Entry]


def _is_wrapped(above: str, text: str) -> bool:
    """Whether a line continues a tag. It does not after an indented line that ends a sentence."""
    if text.startswith((")", "]", "}", ">")):  # The end of a type that has several lines.
        return not text.startswith(">>>")
    hanging = above.startswith("  ") and not above.lstrip().startswith("@")
    return not (is_aside(text) or (hanging and ends_sentence(above)))


def find_tags(
    lines: list[str], continues: Callable[[str, str], bool] = _is_wrapped
) -> Iterator[Tag]:
    """Give each tag that starts a line outside the examples, with its own lines of text."""
    found = {n: tag for n, line in enumerate(lines) if "@" in line and (tag := _TAG.match(line))}
    if not found:
        return
    in_example = in_markup_example(JoinedLines(lines))
    starts = [number for number in found if number not in in_example]
    for start, stop in pairwise([*starts, len(lines)]):
        label, span = found[start][1], range(start, stop)
        text = lines[start][found[start].end() :]
        if len(span) > 1:
            if label not in _SUMMARIES:
                span = extent(lines, span, continues, in_example)
            text = "\n".join([text, *lines[start + 1 : span.stop]]).strip()
        yield Tag(label, text, span)


def read_tags(
    tags: list[Tag], lines: list[str], doc: Doc, traits: Traits, read: ReadEntry
) -> int | None:
    """Add an entry for each tag that has one, and give the line of the first tag."""
    previous = None
    for each in tags:
        if each.label in _SUMMARIES and not doc.summary:
            doc.summary = each.text
        if (section := SECTION_OF.get(each.label)) is None:
            continue
        if section != "yields":
            traits[f"{section}_label"] = each.label
        if previous not in (None, section):
            traits["blank_between_sections"] = not lines[each.lines.start - 1]
        previous = section
        doc.section(section).append(read(section, each, traits))
    return tags[0].lines.start if tags else None


def split_word(text: str) -> tuple[str, str]:
    word, *rest = text.split(maxsplit=1) or [""]
    return word, "".join(rest)


def split_bracketed(text: str, brackets: str) -> tuple[str, str]:
    """Split a type in brackets off the start of a text."""
    if text.startswith(brackets[0]) and not text.startswith("{@"):
        depth = 0
        for index, character in enumerate(text):
            depth += (character == brackets[0]) - (character == brackets[1])
            if depth == 0:
                return " ".join(text[1:index].split()), text[index + 1 :].strip()
    return "", text


def tag(words: list[str], text: str, width: int) -> list[str]:
    """Write a tag: its label and those other words that are not empty, then its text."""
    return wrap("@" + " ".join(filter(None, words)) + " ", text, width, "  ")
