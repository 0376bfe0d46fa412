"""Go's symbols and facts. A named type counts as a class."""

import re
from collections.abc import Iterator
from dataclasses import replace

import tree_sitter_go
from tree_sitter import Node

from docshift.syntax.declaration import declare
from docshift.syntax.features import DocSyntax, Results, Scoping, Wording, one_of
from docshift.syntax.language import Language
from docshift.syntax.languages import nullable
from docshift.syntax.leading_comments import Marker
from docshift.syntax.lines import Lines
from docshift.syntax.nodes import Scope, field_text, parts, text
from docshift.syntax.symbols import Param, Placement, Symbol

_MARKER = Marker(
    doc="/",
    directive=r"^//(line |export |extern |[a-z0-9]+:[a-z0-9]| ?nolint\b| ?#nosec\b)",
    allows_gap=False,
)
_BUILTINS = """
_ any append bool byte cap clear close comparable complex complex128 complex64 copy delete error
float32 float64 imag int int16 int32 int64 int8 len make max min new panic print println real
recover rune string uint uint16 uint32 uint64 uint8 uintptr
"""


def _read_symbol(scope: Scope, lines: Lines) -> Symbol | None:
    node = scope.node
    if not (name := field_text(node, "name")):
        return None
    is_type = node.type.startswith("type_")
    alone = is_type and node.parent and not any(c.type == "(" for c in node.parent.children)
    kind = "class" if is_type else "function"
    symbol = declare(scope, lines, _MARKER, name, kind, node.parent if alone else None)
    if receiver := parts(node.child_by_field_name("receiver")):
        symbol.kind = "method"
        symbol.owner = field_text(receiver[0], "type").lstrip("*(").partition("[")[0].rstrip(")")
    symbol.private = not all(part[0].isupper() for part in symbol.qualified_name.split("."))
    symbol.params = tuple(_params(node))
    symbol.return_type = field_text(node, "result")
    symbol.returns = bool(symbol.return_type)
    if symbol.doc is None:
        symbol.placement = _as_gofmt_wants(symbol.placement, lines)
        if symbol.kind != "nested" and _is_crowded(symbol, lines):
            symbol.kind = "special"
    return symbol


def _params(function: Node) -> Iterator[Param]:
    for group in parts(function.child_by_field_name("parameters")):
        prefix = "..." if group.type.startswith("variadic") else ""
        for name in group.children_by_field_name("name"):
            if name.is_named:
                yield Param(text(name), field_text(group, "type"), prefix=prefix)


def _as_gofmt_wants(placement: Placement, lines: Lines) -> Placement:
    line = lines.line_at(placement.start)
    if placement.indent:
        return placement
    lead = "\n" if line and lines.text(line - 1).strip() else ""
    trail = "\n//\n" if lines.text(line).startswith(b"//") else "\n"  # before a directive
    return replace(placement, lead=lead, trail=trail)


def _is_crowded(symbol: Symbol, lines: Lines) -> bool:
    """Whether it shares its line, or is in a run of one-liners that gofmt would then realign."""
    if symbol.placement.end > symbol.placement.start:
        return True
    around = b"\n" + lines.data[lines.start(max(symbol.line - 2, 0)) : lines.start(symbol.line + 1)]
    return (
        symbol.end < lines.start(symbol.line) + 1 and len(re.findall(rb"\nfunc .*\}", around)) > 1
    )


def _bound_name(written: str) -> str:
    """Give the usual package name of an import path, and any other name as it is."""
    path = re.sub(r"[./]v\d+$", "", written.strip('"`'))
    return re.sub(r"^go-|[.-]go$", "", path.rpartition("/")[2])


GO = Language(
    name="go",
    family="go",
    suffixes=(".go",),
    editor_ids=("go",),
    styles=("godoc",),
    load_grammar=tree_sitter_go.language,
    queries=("go.scm",),
    read_symbol=_read_symbol,
    docs=DocSyntax(opening_marks=("//",)),
    wording=Wording("nil", "panic"),
    results=Results(errors_as_results=True, is_nullable=nullable.in_go),
    scoping=Scoping(one_of(_BUILTINS), folder_in_scope=True, bound_name=_bound_name),
)
