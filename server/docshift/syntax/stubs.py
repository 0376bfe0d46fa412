"""Functions whose body is only a placeholder, and where a real one would go."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from docshift.syntax.lines import Lines
from docshift.syntax.nodes import child, parts, text
from docshift.syntax.symbols import Placement, Symbol

_PLACEHOLDER = re.compile(
    r"pass|\.\.\.|(raise|throw|fail)\s+(new\s+)?[\w.\\]*(NotImplemented|UnsupportedOperation)\w*"
    r"\s*([(,][^{}]*)?;?"
    r"|(raise|throw|fail|panic)\b[\w\s.\\(,]*[\"'`]"
    r"(TODO\b|todo(?![^\"'`:])|[^\"'`]*(?i:not (yet )?implemented|unimplemented|implement me))"
    r"[^\"'`]*[\"'`][\s);]*"
)


@dataclass(frozen=True)
class Stub:
    placement: Placement  # of the new statements
    step: str  # one level of indentation
    closer: str  # what ends the function: "}", "end" or nothing


def find_stub(symbol: Symbol, lines: Lines) -> Stub | None:
    """Give the place for a body, unless the function has a real one or cannot have any.

    Only the placeholder statement is replaced, so comments beside it stay.
    """
    node = symbol.node
    body = node.child_by_field_name("body")
    end = child(node, "end")
    if symbol.kind in ("class", "namespace") or (body is None and end is None):
        return None
    if (statements := placeholder_statements(symbol)) is None:
        return None
    docstring = symbol.doc if symbol.doc and symbol.doc.start > symbol.start else None

    outer = lines.indent(symbol.start)
    closing = end or (child(body, "}") if body else None)
    first = statements[0] if statements else None
    own_line = first is not None and not lines.before(first.start_byte).strip()
    indent = lines.indent(first.start_byte) if first and own_line else ""
    if docstring and not closing:
        indent = docstring.indent
    step = indent.removeprefix(outer) or lines.step(outer)
    indent, closer = outer + step, text(closing)

    if body and body.type == "arrow_expression_clause":  # C#'s `=> throw ...;` becomes a block.
        lead, trail = f"\n{outer}{{\n{indent}", f"\n{outer}}}"
        start = _trim(body.start_byte, lines)
        return Stub(Placement(start, node.end_byte, indent, lead, trail), step, "}")
    if closing is None and not docstring:
        return None  # An expression, or a Python function whose doc is yet to come.
    after = first.end_byte if first else closing.start_byte if closing else node.end_byte
    start = _trim(first.start_byte if first else after, lines)
    if first is None and docstring and not closing:
        start = after = lines.line_end(node.end_byte)
    trail = ""
    if closing and lines.line_at(closing.start_byte) == lines.line_at(after):
        if lines.data[after : closing.start_byte].strip(b" \t;"):
            return None
        after, trail = closing.start_byte, "\n" + outer
    return Stub(Placement(start, after, indent, "\n" + indent, trail), step, closer)


def placeholder_statements(symbol: Symbol) -> list[Node] | None:
    """List a body's one placeholder, or nothing if it is empty. A real body gives None."""
    body = symbol.node.child_by_field_name("body")
    statements = parts(body) if body is None or _holds_statements(body) else [body]
    if statements and statements[0].type == "statement_list":
        statements = parts(statements[0])
    statements = [s for s in statements if not symbol.doc or s.start_byte != symbol.doc.start]
    return statements if len(statements) <= 1 and all(map(_is_placeholder, statements)) else None


def _holds_statements(body: Node) -> bool:
    return body.type.endswith(("block", "_body", "_clause", "body_statement", "compound_statement"))


def _is_placeholder(statement: Node) -> bool:
    conditional = statement.type.endswith("_modifier")  # Ruby's `raise ... unless ready`
    return not conditional and bool(_PLACEHOLDER.fullmatch(text(statement).strip()))


def _trim(offset: int, lines: Lines) -> int:
    """Go back over the white space before an offset, and a semicolon on the same line."""
    head = lines.data[max(offset - 4096, 0) : offset]
    return offset - len(head) + len(head.rstrip(b" \t").removesuffix(b";").rstrip())
