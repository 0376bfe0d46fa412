"""The delimiters around a doc's lines: taking them off, putting them on, and escaping."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from docshift.comments.convention import Convention
from docshift.comments.doc import Traits
from docshift.syntax.symbols import Comment


@dataclass(frozen=True)
class Frame:
    # The lines inside a comment, and what its delimiters show.
    unwrap: Callable[[Comment], tuple[list[str], Traits]]
    # A comment around lines. Lines after the first lack the symbol's indentation.
    wrap: Callable[[list[str], Convention, int], list[str]]
    # Prose that cannot end the comment or be taken for markup, in the file's encoding.
    escape: Callable[[str, str], str]
    margin: int  # columns taken on every line
    opening: int  # further columns taken on a first line that has text


def _layout(lines: list[str], closes_below: bool) -> tuple[list[str], Traits]:
    """Trim the blank lines around a doc's text, and note what they show."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if not filled:
        return [], {}
    text = lines[filled[0] : filled[-1] + 1]
    traits: Traits = {}
    if len(text) == 1 and len(text[0]) < 64:
        traits["one_line"] = len(lines) == 1
    if len(lines) > 1:
        traits["summary_below"] = filled[0] > 0
    if len(text) > 2 and closes_below:
        traits["blank_at_end"] = len(lines) - filled[-1] > 2
    return text, traits


def _split(text: str) -> list[str]:
    return [line.rstrip() for line in re.split(r"\r\n?|\n", text)]


def _unwrap_docstring(comment: Comment) -> tuple[list[str], Traits]:
    match = re.fullmatch(r"""(?s)[rRuU]?("{3}|'{3}|"|')(.*)\1""", comment.text)
    if match is None:
        return [], {}
    first, *rest = _split(match[2])
    lines = [first.lstrip(), *(line.removeprefix(comment.indent).expandtabs(4) for line in rest)]
    text, traits = _layout(lines, not lines[-1])
    if len(match[1]) == 3:
        traits["quotes"] = match[1]
    return text, traits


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
    return [*head, *lines[1:], *[""] * (convention.blank_at_end and len(lines) > 2), quotes]


def _escaped_at_end(line: str) -> bool:
    return (len(line) - 1 - len(line[:-1].rstrip("\\"))) % 2 == 1


def _escape_docstring(text: str, encoding: str) -> str:
    text = text.replace("\\", "\\\\").replace(">>>", "> > >")  # A doctest would be run.
    text = re.sub(r"""(["'])\1\1+""", lambda run: ("\\" + run[1]) * len(run[0]), text)
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _unwrap_block(comment: Comment) -> tuple[list[str], Traits]:
    first, *rest = _split(comment.text[3:-2].rstrip("*"))
    lines = [first.strip(), *(re.sub(r"^\s*(\* ?)?", "", line) for line in rest)]
    return _layout(lines, not lines[-1])


def _wrap_block(lines: list[str], convention: Convention, width: int) -> list[str]:
    lines = [line.replace("*/", "*\\/") for line in lines]
    if len(lines) == 1 and convention.one_line and len(lines[0]) + 7 <= width:
        return [f"/** {lines[0]} */"]
    body = [f" * {line}".rstrip() for line in lines]
    head = ["/**", body[0]] if convention.summary_below else ["/**" + body[0][2:]]
    return [*head, *body[1:], " */"]


def _escape_block(text: str, _encoding: str) -> str:
    # Outside a code span, `@word` would start a tag.
    spans_and_tags = r"(`[^`]*`)|(?<![\w{])(@[\w/-]+)"
    return re.sub(spans_and_tags, lambda match: match[1] or f"`{match[2]}`", text)


DOCSTRING = Frame(_unwrap_docstring, _wrap_docstring, _escape_docstring, margin=0, opening=3)
BLOCK = Frame(_unwrap_block, _wrap_block, _escape_block, margin=3, opening=1)
