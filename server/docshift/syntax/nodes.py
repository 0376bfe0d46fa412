"""Small helpers for reading tree-sitter nodes, shared by the languages."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from docshift.syntax.lines import Lines
from docshift.syntax.symbols import Comment, Symbol


@dataclass(slots=True)
class Scope:
    """A function or class node, with the captures that belong to it and to no inner scope."""

    node: Node
    outer: "Scope | None"
    captures: dict[str, list[Node]] = field(default_factory=dict)
    symbol: Symbol | None = None
    inner: list["Scope"] = field(default_factory=list, repr=False, compare=False)
    _texts: dict[str, set[str]] = field(default_factory=dict)

    def __getitem__(self, capture: str) -> list[Node]:
        return self.captures.get(capture, [])

    def texts(self, capture: str) -> set[str]:
        if capture not in self._texts:
            self._texts[capture] = {text(node) for node in self[capture]}
        return self._texts[capture]

    @property
    def file(self) -> "Scope":
        scope = self
        while scope.outer:
            scope = scope.outer
        return scope


def text(node: Node | None) -> str:
    """Give a node's source. In broken code, a node can end in the middle of a character."""
    return (node.text or b"").decode(errors="replace") if node else ""


def field_text(node: Node, name: str) -> str:
    """Give the text of a node's field on one line, or nothing if it has no such field."""
    return " ".join(text(node.child_by_field_name(name)).split())


def first_field(node: Node, *names: str) -> Node | None:
    """Give the first of these fields that a node has."""
    return next(filter(None, map(node.child_by_field_name, names)), None)


def parts(node: Node | None) -> list[Node]:
    """List a node's named children, without comments."""
    return [each for each in node.named_children if not each.is_extra] if node else []


def descendants(root: Node) -> Iterator[Node]:
    """Give a node and the named nodes within it, in the order of the source."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def child(node: Node, *types: str) -> Node | None:
    return next((each for each in node.children if each.type in types), None)


def type_names(node: Node, *clauses: str) -> tuple[str, ...]:
    """List the types named in a class's inheritance clauses, without their arguments."""
    written = " ".join(text(each) for each in node.children if each.type in clauses)
    return tuple(re.findall(r"\b[A-Z][\w$]*", re.sub(r"<[^<>]*>", "", written)))


def common_value(values: Iterable[str]) -> str:
    """Give the one value that all the items have, or an empty string if they differ."""
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else ""


def comment(start: int, end: int, lines: Lines) -> Comment:
    last = lines.line_at(end)
    ends_line = not lines.data[end : lines.start(last + 1)].strip()
    gap = ends_line and not lines.text(last + 1).strip()
    return Comment(
        start, end, lines.data[start:end].decode(errors="replace"), lines.indent(start), gap
    )
