"""Find the assignment that gave a variable the value which it has at some point."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from docshift.analysis.node_types import (
    assigned_value,
    is_declarator,
    is_loop,
    is_plain_assignment,
    is_subscript,
)
from docshift.syntax.nodes import descendants, parts, text

# These bind or change a variable, but to no value that can be followed.
_REBINDS = re.compile(
    r"(augmented|operator)_assignment\w*|(enhanced_)?for(_in|each)?_(statement|clause)|for"
    r"|range_clause|as_pattern_target|catch_formal_parameter|catch_declaration|exception_variable"
    r"|update_expression|postfix_unary_expression|(inc|dec)_statement|instanceof_expression"
    r"|declaration_(pattern|expression)|block_parameters|resource"
)
_PATTERNS = re.compile(r"\w*_pattern|\w*_list|list_literal|tuple")
_BLOCKS = re.compile(r"\w*block|\w*_(case|body|group|section)|(compound|if|body)_statement|then")
_MUTATOR = re.compile(
    r"(?i)(.+?)(?:\.|->)(?:add|append|clear|delete|discard|extend|insert|pop|push|put|remove|set"
    r"|shift|splice|unshift|update)\w*\("
)


@dataclass(frozen=True, slots=True)
class Binding:
    node: Node
    value: Node | None = None  # None where it cannot be followed
    place: int | None = None  # among the variables that share the value, as in `user, err := f()`
    key: str = ""  # the member of the value that it takes, as in `const { id } = user`


class Bindings:
    """The assignments in one function, by the code of their targets."""

    def __init__(self, function: Node) -> None:
        self._all: dict[str, list[Binding]] = defaultdict(list)
        self._changed: dict[str, int] = {}
        self._blocks: dict[Node, Node] = {}  # the innermost around each binding
        self._loops: list[Node] = []
        self._outer_loops: dict[Node, Node | None] = {}
        blocks = [function]
        for node in descendants(function.child_by_field_name("body") or function):
            while blocks[1:] and not _holds(blocks[-1], node):
                blocks.pop()
            if is_loop(node.type):
                self._add_loop(node)
            if _assigns(node) or _REBINDS.fullmatch(node.type):
                for target, binding in _bound_by(node):
                    self._all[target].append(binding)
                    self._blocks[binding.node] = blocks[-1]
            elif _BLOCKS.fullmatch(node.type):
                blocks.append(node)
            elif node.type == "expression_statement" and (call := _MUTATOR.match(text(node)[:80])):
                self._changed.setdefault(call[1], node.end_byte)
        for bindings in self._all.values():
            bindings.sort(key=_end)

    def __contains__(self, target: str) -> bool:
        return target in self._all

    def may_have_changed(self, use: Node) -> bool:
        """Whether a parameter or field may no longer be what it was when the call began."""
        if (code := text(use)) not in self._all and code not in self._changed:
            return False
        loop = self._outermost_loop(use, 0)
        point = loop.end_byte if loop else use.start_byte
        first = _end(self._all[code][0]) if code in self._all else point + 1
        return min(first, self._changed.get(code, first)) <= point

    def reaching(self, use: Node) -> Binding | None:
        """Give the one assignment whose value a variable has, if there is only one."""
        bindings = self._all.get(text(use), [])
        count = bisect_right(bindings, use.start_byte, key=_end)
        if not count or self._changed.get(text(use), use.end_byte) <= use.start_byte:
            return None
        nearest = bindings[count - 1]
        loop = self._outermost_loop(use, _end(nearest))
        if loop and count < len(bindings) and _end(bindings[count]) <= loop.end_byte:
            return None
        return nearest if count == 1 or _holds(self._blocks[nearest.node], use) else None

    def _add_loop(self, loop: Node) -> None:
        outer = self._loops[-1] if self._loops else None
        while outer and not _holds(outer, loop):
            outer = self._outer_loops[outer]
        self._outer_loops[loop] = outer
        self._loops.append(loop)

    def _outermost_loop(self, use: Node, start: int) -> Node | None:
        """Find the outermost loop around a node, of those that begin after an offset."""
        count = bisect_left(self._loops, use.start_byte, key=lambda loop: loop.start_byte)
        found, loop = None, self._loops[count - 1] if count else None
        while loop and loop.start_byte >= start:
            found = loop if _holds(loop, use) else found
            loop = self._outer_loops[loop]
        return found


def _assigns(node: Node) -> bool:
    return is_plain_assignment(node.type) or is_declarator(node.type)


def _end(binding: Binding) -> int:
    return binding.node.end_byte


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte < outer.end_byte


def _bound_by(node: Node) -> Iterator[tuple[str, Binding]]:
    field, inner = node.child_by_field_name, parts(node)
    target = field("name") or (None if node.type == "instanceof_expression" else field("left"))
    if not _assigns(node):
        whole = [] if field("body") or node.type == "instanceof_expression" else inner
        for each in [target] if target else whole:
            yield from ((name, Binding(each)) for name in _targets(each))
        return
    if target is None:
        return
    value = assigned_value(node)
    if any(re.fullmatch(r"[^:]+=", each.type) for each in node.children if not each.is_named):
        value = None  # such as `+=`
    targets = parts(target) if _PATTERNS.fullmatch(target.type) else [target]
    values = parts(value) if value and value.type == "expression_list" else [value]
    for place, each in enumerate(targets):
        if each.type == "shorthand_property_identifier_pattern":
            yield text(each), Binding(node, value, key=text(each))
        elif _PATTERNS.fullmatch(each.type):
            yield from ((name, Binding(node)) for name in _targets(each))
        elif len(values) == len(targets) and (each == target or target.type == "expression_list"):
            yield text(each), Binding(node, values[place])
        else:
            yield text(each), Binding(node, values[0] if len(values) == 1 else None, place)
        if is_subscript(each.type):
            yield text(each.children[0]), Binding(node)


def _targets(node: Node) -> list[str]:
    if not _PATTERNS.fullmatch(node.type):
        return [text(node)]
    return [text(each) for each in descendants(node) if not each.named_child_count]
