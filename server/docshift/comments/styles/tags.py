"""What the styles share whose entries start with `@tag`."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from docshift.comments.doc import Doc, Entry, Traits
from docshift.comments.prose import trimmed, wrap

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
    "raise": "raises",
}
_SUMMARIES = ("description", "desc", "summary", "classdesc", "file", "fileoverview")
_TAG = re.compile(r"\s*@([\w-]+)\s*")

# Reads what follows a tag of the given section.
ReadEntry = Callable[[str, str, Traits], Entry]


def parse_tags(lines: list[str], doc: Doc, traits: Traits, read: ReadEntry) -> int | None:
    tags = {number: found for number, line in enumerate(lines) if (found := _TAG.match(line))}
    previous = None
    for start, end in pairwise([*tags, len(lines)]):
        label = tags[start][1]
        text = "\n".join([lines[start][tags[start].end() :], *lines[start + 1 : end]]).strip()
        if label in _SUMMARIES and not doc.summary:
            doc.summary = text
        if (section := _SECTIONS.get(label)) is None:
            continue
        if section != "yields":
            traits[f"{section}_label"] = label
        if previous not in (None, section):
            traits["blank_between_sections"] = not lines[start - 1]
        previous = section
        span = trimmed(lines, range(start, end))
        doc.section(section).append(replace(read(section, text, traits), lines=span))
    return min(tags, default=None)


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
