"""The comment that a person put on a field, a parameter or a member of a type."""

import re
from dataclasses import replace

from tree_sitter import Node

from docshift.comments.formats.parse import parse_comment
from docshift.comments.formats.styles import STYLES
from docshift.comments.placeholders import inherits_doc, is_placeholder
from docshift.comments.prose import flatten
from docshift.syntax.nodes import comment, parts, text
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Comment

_DOC_MARKS = ("/**", "///", "#:")
_CODE = re.compile(
    r"[;{(,=]$|^[})\]]|^[\w.$@>\[\]-]+\s*(?:[-+|:]?=|\(.*\)$)|^\w+\??: *\S+$|=>|:=|`\w+:\""
    r"|^(?:import|from|return|def|var|let|const|private|protected|public|func|self\.|this\.)\b"
)
_NOT_ABOUT_IT = re.compile(
    r"(?i)^\W*(?:type:|noqa|no(?:lint|sonar|sec|pmd|inspection)|pragma|py(?:lint|right)|fmt:"
    r"|eslint|prettier|ts-|rubocop|phpcs|(?:end)?region\b|note\b|hack\b|see\b|deprecated|https?:"
    r"|we\b|set(?:s)?\b|gets?\b|store\b|save\b|keep\b|initiali[sz]e\b)|[-=*#/]{4}|^@"
)
_LISTS = ("body", "block", "list", "parameters", "object_type", "literal_value", "body_statement")


def comment_on(parsed: Parsed, name: Node, assigned: bool = False) -> str:
    """Give the comment on a name. "Size is the limit" and "Size limits it" lose the name."""
    found = _whole_comment(parsed, name, assigned)
    opening = rf"{re.escape(text(name))} (?:(?:is|are) (?=an? |the )|(?=\w+[^s\W]s (?:an?|the) ))"
    rest = re.sub(f"^{opening}", "", found)
    return found if rest == found else rest[:1].upper() + rest[1:]


def _whole_comment(parsed: Parsed, name: Node, assigned: bool) -> str:
    """Give the comment on a declaration, or on the statement in which a field is `assigned`.

    A plain comment above a statement tells why it is there, and one above several fields is their
    heading, so neither counts.
    """
    node = name
    while node.parent and not _is_list(node.parent):
        node = node.parent
    lines = parsed.lines
    if lines.before(node.start_byte).strip():
        return ""
    rest = lines.data[node.end_byte : lines.line_end(node.end_byte)]
    above, trailing = _above(parsed, node.start_byte), None
    if mark := re.match(rb"[ \t,;]*(?=#|//|/\*)", rest):
        trailing = _comment_at(parsed, node.end_byte + mark.end())
    elif rest.strip(b" \t\r\n,;"):
        return ""
    following = node.next_named_sibling
    string = following and [each.type for each in parts(following)] == ["string"]
    if following and string and parsed.language.docs.docstrings:
        return _prose(parsed, comment(*following.byte_range, lines))
    if above and above.text.startswith(_DOC_MARKS):
        return _prose(parsed, above)
    if trailing and (found := _prose(parsed, trailing)):
        return found
    if above is None or assigned:
        return ""
    below = lines.text(lines.line_at(node.end_byte) + 1).strip()
    alone = not below or below.startswith((b"#", b"//", b"/*", b"}", b")"))
    found = _prose(parsed, above)
    return found if alone or found.startswith(f"{text(name)} ") else ""


def _is_list(node: Node) -> bool:
    inner = ("argument_list", "expression_list")
    return node.type.endswith((*_LISTS, "body_declarations")) and node.type not in inner


def _comment_at(parsed: Parsed, offset: int) -> Comment | None:
    node = parsed.root.descendant_for_byte_range(offset, offset + 1)
    return comment(*node.byte_range, parsed.lines) if node and "comment" in node.type else None


def _above(parsed: Parsed, start: int) -> Comment | None:
    """Give the block comment, or the run of line comments, that ends on the line above."""
    lines, first, end = parsed.lines, start, 0
    while (line := lines.line_at(first)) and (row := lines.text(line - 1).rstrip()):
        found = _comment_at(parsed, lines.start(line - 1) + len(row) - 1)
        block = found is not None and found.text.startswith("/*")
        if found is None or lines.before(found.start).strip() or (block and end):
            break
        first, end = found.start, end or found.end
        if block:
            break
    return comment(first, end, lines) if end else None


def _prose(parsed: Parsed, found: Comment) -> str:
    language = parsed.language
    plain = replace(found, text=re.sub(r"(?m)^(\s*)#:", r"\1#", found.text))
    read = parse_comment(plain, language)
    summary = STYLES[language.styles[0]].unescape(read.doc.summary)
    if tagged := not summary and re.search(r"@var +\S+ +(?:\$\w+ +)?([A-Za-z][^*@]*)", plain.text):
        summary = tagged[1]
    paragraph = re.split(r"\n\s*\n|\n@", summary.strip())[0]
    rows = [row.strip() for row in paragraph.splitlines()]
    is_doc = found.text.startswith((*_DOC_MARKS, '"', "'"))
    if not is_doc and (any(_CODE.search(row.rstrip(",")) for row in rows) or _is_code(rows)):
        return ""
    prose = re.sub(
        r"^Gets(?: or sets)? (the|an?) ", lambda m: f"{m[1].title()} ", flatten(paragraph)
    )
    refused = _NOT_ABOUT_IT.search(prose) or is_placeholder(prose) or inherits_doc(prose)
    return "" if refused or " " not in prose else prose


def _is_code(rows: list[str]) -> bool:
    """Whether a line is a declaration without punctuation, such as `Owner *User`."""
    declaration = r"\w+ +(?:[*\[\]]+[\w.]+|\w+\.\w+|u?int\d*|float\d+|string|bool|any)|\w+: .* = .*"
    return any(re.fullmatch(declaration, row) for row in rows)
