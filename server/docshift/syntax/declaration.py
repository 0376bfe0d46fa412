"""Code shared by the languages in which a doc stands above a named declaration."""

from tree_sitter import Node

from docshift.syntax.leading_comments import Marker, doc_above, placement_above
from docshift.syntax.lines import Lines
from docshift.syntax.nodes import Scope
from docshift.syntax.symbols import Symbol

_OWNERS = ("class", "namespace")


def declare(
    scope: Scope, lines: Lines, marker: Marker, name: str, kind: str, first: Node | None = None
) -> Symbol:
    """Give a symbol with its doc, placement and owner, for the language to add facts to.

    `first` is where it starts, if that is before the scope's node.
    """
    node, root = scope.node, scope.file.node
    start = (first or node).start_byte
    outer = scope.outer.symbol if scope.outer else None
    owner = outer if outer and outer.kind in _OWNERS else None
    if scope.outer is not scope.file and not owner:
        kind = "nested"
    elif kind == "function" and owner:
        kind = "method"
    doc = doc_above(start, root, lines, marker)
    return Symbol(
        name=name,
        kind=kind,
        start=start,
        end=max(node.end_byte, (first or node).end_byte),
        line=lines.line_at((node.child_by_field_name("name") or node).start_byte) + 1,
        placement=placement_above(start, doc, root, lines, marker),
        doc=doc,
        owner=owner.name if owner else "",
    )
