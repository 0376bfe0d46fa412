"""Small helpers for reading tree-sitter nodes, shared by the languages."""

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
    _texts: dict[str, set[str]] = field(default_factory=dict)

    def __getitem__(self, capture: str) -> list[Node]:
        return self.captures.get(capture, [])

    def texts(self, capture: str) -> set[str]:
        if capture not in self._texts:
            self._texts[capture] = {text(node) for node in self[capture]}
        return self._texts[capture]

    @property
    def file(self) -> "Scope":
        return self.outer.file if self.outer else self


def text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def field_text(node: Node, name: str) -> str:
    """Give the text of a node's field on one line, or nothing if it has no such field."""
    return " ".join(text(node.child_by_field_name(name)).split())


def parts(node: Node | None) -> list[Node]:
    """List a node's named children, less comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def ancestors(node: Node, limit: Node) -> Iterator[tuple[Node, Node]]:
    """Walk outwards to `limit`, giving each ancestor with the child that led to it."""
    while (parent := node.parent) is not None and parent != limit:
        yield parent, node
        node = parent


def agreed(values: Iterable[str]) -> str:
    """Give the value that all share, or nothing."""
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else ""


def comment(node: Node, lines: Lines) -> Comment:
    following = lines.line_at(node.end_byte) + 1
    gap = not lines.text(following).strip()
    return Comment(node.start_byte, node.end_byte, text(node), lines.indent(node.start_byte), gap)
