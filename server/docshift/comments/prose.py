"""Sentences and wrapping."""

import re
import textwrap
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

# The mark comes before the lookbehinds, so that they are not tried at every character.
_SENTENCE_END = re.compile(
    r"[.!?](?<!\be\.g.)(?<!\bi\.e.)(?<!\betc.)(?<!\bvs.)(?<!\.\..)(?=\s|$)|。"
)
# Code spans and inline tags are not broken across lines.
_UNBREAKABLE = re.compile(r"`+[^`]{1,40}`+|\{@\w+ [^}]{1,60}\}|<\w+ [^<>]{1,60}>")


def flatten(text: str) -> str:
    return " ".join(text.split())


def first_sentence(text: str) -> str:
    """Give the first sentence of the first paragraph, on one line."""
    paragraph = flatten(re.split(r"\n\s*\n", text.strip(), maxsplit=1)[0])
    end = _SENTENCE_END.search(paragraph)
    return paragraph[: end.end()] if end else paragraph


def wrap(head: str, text: str, width: int, hanging: str = "") -> list[str]:
    """Wrap `text` after `head`, which always stays whole on the first line."""
    if not text:
        return [head.rstrip()]
    joined = _UNBREAKABLE.sub(lambda match: match.group().replace(" ", "\0"), text)
    lines = textwrap.wrap(
        joined,
        max(width, 30),
        initial_indent=head,
        subsequent_indent=hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace("\0", " ") for line in lines]


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def trimmed(lines: list[str], span: range) -> range:
    """Take the blank lines off the end of a span."""
    while span and not lines[span[-1]].strip():
        span = span[:-1]
    return span


class JoinedLines:
    """Lines as one text, in which an offset leads back to its line and column."""

    def __init__(self, lines: list[str]) -> None:
        self.text = "\n".join(lines)
        self.lines = lines

    @cached_property
    def starts(self) -> list[int]:
        return list(accumulate([len(line) + 1 for line in self.lines], initial=0))

    def line_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def locate(self, start: int, end: int) -> tuple[range, tuple[int, int] | None]:
        """Give the lines of a stretch of text, and its columns if other text shares them."""
        first, last = self.line_at(start), self.line_at(end)
        left, right = start - self.starts[first], end - self.starts[last]
        alone = right == len(self.lines[last]) and left <= indent_of(self.lines[first])
        return range(first, last + 1), None if alone else (left, right)
