"""The delimiters around a doc's lines: taking them off without loss, and putting them on."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from docshift.comments.formats.convention import Convention
from docshift.syntax.symbols import Comment


@dataclass(frozen=True, slots=True)
class Line:
    """One line of a comment. Joined together, the three parts are that line exactly."""

    before: str
    text: str
    after: str


@dataclass(frozen=True)
class Frame:
    """The delimiters of one kind of comment."""

    # Puts the delimiters around some lines, within a width. It does not add the symbol's indent.
    wrap: Callable[[list[str], Convention, int], list[str]]
    margin: int  # columns taken on every line
    opening: int = 0  # further columns taken on a first line that has text


def unwrap(comment: Comment) -> list[Line]:
    """Split any language's doc comment into lines of text and what surrounds each."""
    whole = comment.text
    if block := re.fullmatch(r"(?s)(/\*+)(.*?)(\*+/)", whole):
        opening, inside, closing = block.groups()
        margin = r"[ \t]*(?:\* ?)?"
    elif string := re.fullmatch(r"""(?s)([rRuU]?("{3}|'{3}|"|'))(.*)\2""", whole):
        opening, closing, inside = string.groups()
        margin = f"(?:{re.escape(comment.indent)})?"
    else:
        opening, inside, closing = "", whole, ""
        margin = r"[ \t]*(?:(?:/{2,}|#+) ?)?"
    lines: list[Line] = []
    for before, rest, ending in re.findall(rf"({margin})([^\r\n]*)(\r\n?|\n|\Z)", inside):
        if opening and not lines:  # The first line has the delimiter in place of a margin.
            row = before + rest
            rest = row.lstrip(" \t")
            before = opening + row[: len(row) - len(rest)]
        text = rest.rstrip()
        lines.append(Line(before, text, rest[len(text) :] + (ending or closing)))
        if not ending:
            break
    return lines


def _wrap_docstring(lines: list[str], convention: Convention, width: int) -> list[str]:
    quotes, body = convention.quotes, "\n".join(lines)
    opening = quotes
    # Where escaping only doubled backslashes, a raw string reads better.
    if "\\\\" in body and "\\" not in body.replace("\\\\", ""):
        raw = body.replace("\\\\", "\\")
        if not re.search(r"(?m)\\($|['\"])", raw):
            opening, lines = "r" + quotes, raw.split("\n")
    if len(lines) == 1 and convention.one_line and len(opening + lines[0] + quotes) <= width:
        last = lines[0]
        if last.endswith(quotes[0]) and not _escaped_at_end(last):
            last = last[:-1] + "\\" + last[-1] if opening == quotes else last + " "
        return [opening + last + quotes]
    head = [opening, lines[0]] if convention.summary_below else [opening + lines[0]]
    blank = [""] if convention.blank_at_end and len(lines) > 2 else []
    return [*head, *lines[1:], *blank, quotes]


def _escaped_at_end(line: str) -> bool:
    return (len(line) - 1 - len(line[:-1].rstrip("\\"))) % 2 == 1


def _wrap_block(lines: list[str], convention: Convention, width: int) -> list[str]:
    lines = [line.replace("*/", "*\\/") for line in lines]
    if len(lines) == 1 and convention.one_line and len(lines[0]) + 7 <= width:
        return [f"/** {lines[0]} */"]
    body = [f" * {line}".rstrip() for line in lines]
    head = ["/**", body[0]] if convention.summary_below else ["/**" + body[0][2:]]
    return [*head, *body[1:], " */"]


def line_frame(mark: str) -> Frame:
    def wrap(lines: list[str], convention: Convention, _width: int) -> list[str]:
        opening = ["##"] if convention.hashes else []
        return opening + [f"{mark} {line}".rstrip() for line in lines]

    return Frame(wrap, margin=len(mark) + 1)


DOCSTRING = Frame(_wrap_docstring, margin=0, opening=3)
BLOCK = Frame(_wrap_block, margin=3, opening=1)
