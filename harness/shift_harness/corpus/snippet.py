"""One function on its own: the file that it needs in order to parse, and its parts."""

import re
import textwrap
from dataclasses import dataclass
from functools import lru_cache

from docshift.syntax.languages import BY_NAME
from docshift.syntax.nodes import child, parts
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol

_IN_CLASS = "class {owner} {{\n{doc}{code}\n}}\n"
_ALONE = "{doc}{code}\n"
# For each family of languages, the surroundings to try.
_WRAPPERS = {
    "javascript": (
        _ALONE,
        _IN_CLASS,
        "{doc}const {name} = {code};\n",
        "const {owner} = {{\n{doc}{code}\n}};\n",
    ),
    "java": (_IN_CLASS,),
    "c_sharp": (_IN_CLASS,),
    "php": (f"<?php\n{_IN_CLASS}?>\n", f"<?php\n{_ALONE}?>\n"),
}


@dataclass(frozen=True)
class Parts:
    head: str
    body: str  # whole lines, where the function has more than one
    tail: str  # the closing brace or `end`


def in_file(
    code: str, language: str, name: str = "", doc: str = ""
) -> tuple[Parsed, Symbol] | None:
    """Parse a function, under a doc comment if one is given, in the first wrapper that suits."""
    owner, _, name = name.rpartition(".")
    owner, name = (re.sub(r"\W|^\d", "_", each) for each in (owner.rpartition(".")[2], name))
    for wrapper in _WRAPPERS.get(BY_NAME[language].family, (_ALONE,)):
        text = wrapper.format(owner=owner or "Main", name=name or "anonymous", doc=doc, code=code)
        parsed = Parsed(text, BY_NAME[language])
        symbol = next((s for s in parsed.symbols if s.kind not in ("class", "namespace")), None)
        first = text.count("\n", 0, text.rindex(code)) + 1
        if symbol and not parsed.root.has_error and parsed.lines.line_at(symbol.start) < first:
            return parsed, symbol
    return None


def body_span(symbol: Symbol) -> tuple[int, int] | None:
    """Give the bytes of a function's statements, without a docstring, if it has any."""
    body = symbol.node.child_by_field_name("body")
    braced = body is not None and child(body, "{") is not None
    if body is None or not (braced or body.type in ("block", "body_statement")):
        return None
    docstring = symbol.doc if symbol.doc and symbol.doc.start > symbol.start else None
    if len(parts(body)) <= bool(docstring):
        return None
    if braced:
        return body.start_byte + 1, body.end_byte - 1
    before = docstring.end if docstring else _end_of_signature(symbol)
    return before, body.end_byte


def _end_of_signature(symbol: Symbol) -> int:
    body = symbol.node.child_by_field_name("body")
    before = [n for n in symbol.node.children if body and n.end_byte <= body.start_byte]
    return [node for node in before if not node.is_extra][-1].end_byte


@lru_cache(4096)
def split_code(code: str, language: str) -> Parts | None:
    if not (found := in_file(code, language)) or not (span := body_span(found[1])):
        return None
    data, raw = found[0].data, code.encode("utf-8", "replace")
    start, end = (offset - data.rindex(raw) for offset in span)
    body = raw[start:end].decode()
    tail = body[len(body.rstrip()) :] + raw[end:].decode()
    return Parts(raw[:start].decode(), body.rstrip(), tail)


def tidy(code: str, language: str) -> str:
    """Lay out a function cut from its file as the miner does: at the margin, without its doc."""
    first, *rest = [line.rstrip() for line in re.split(r"\r\n?|\n", code) if line.strip()] or [""]
    if first == first.lstrip() and rest:  # Only the first line lost its indentation.
        margin = min((line[: len(line) - len(line.lstrip())] for line in rest), key=len)
        if language == "python" and not re.match(r"\s*(@|def |async def |\))", rest[0]):
            margin = margin[: -1 if margin.endswith("\t") else -4]
        first = margin + first
    code = textwrap.dedent("\n".join([first, *rest]))
    if language == "python":
        parsed = Parsed(code, BY_NAME[language])
        return parsed.code(parsed.symbols[0]) if parsed.symbols else code
    return code
