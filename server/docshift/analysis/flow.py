"""Def-use edges between the leaves of a tree, for any of the grammars.

The analysis is by name and within one snippet. A name that is used before anything sets it counts
as defined at that first use, as a parameter is.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from docshift.syntax.nodes import first_field, text

_NAMES = ("identifier", "variable_name", "instance_variable", "shorthand_property_identifier")
_STRINGS = ("string", "string_literal", "character_literal", "interpreted_string_literal")
_DECLARATIONS = ("variable_declarator", "init_declarator", "var_spec", "default_parameter")
_INCREMENTS = ("update_expression", "postfix_unary_expression", "inc_statement", "dec_statement")
_BRANCHES = ("if_statement", "if", "unless", "elsif")
_LOOPS = ("for", "foreach", "enhanced", "while", "do", "until")

# For each name, the leaves that may have set it last.
_Reaching = dict[str, frozenset[int]]
# A visit to a node. It yields its nested visits instead of calling them, to avoid deep recursion.
_Walk = Iterator["_Walk"]


@dataclass
class Flow:
    """The leaves that one leaf's value comes from, or is `computed` from."""

    computed: bool
    sources: set[int] = field(default_factory=set)


def leaves(root: Node) -> list[Node]:
    """List a tree's tokens in order, without comments. A string is one token."""
    found, pending = [], [root]
    while pending:
        node = pending.pop()
        if "comment" in node.type:
            continue
        if is_leaf(node):
            found.append(node)
        else:
            pending += reversed(node.children)
    return found


def data_flow(root: Node) -> tuple[list[Node], dict[int, Flow]]:
    """Give the leaves, and the flow into each by its position among them."""
    analysis = _Analysis(leaves(root))
    pending = [analysis.visit(root)]
    while pending:
        if inner := next(pending[-1], None):
            pending.append(inner)
        else:
            pending.pop()
    return analysis.leaves, analysis.flows


def is_leaf(node: Node) -> bool:
    return not node.child_count or node.type in _STRINGS or node.type == "variable_name"


class _Analysis:
    def __init__(self, tokens: list[Node]) -> None:
        self.leaves = tokens
        self.flows: dict[int, Flow] = {}
        self._positions = {leaf.id: number for number, leaf in enumerate(tokens)}
        self._reaching: _Reaching = {}
        self._repeating = False

    def visit(self, node: Node) -> _Walk:
        if is_leaf(node):
            self._use(node)
        elif node.type in _INCREMENTS:
            self._define(node, node, True)
        elif node.type in _BRANCHES:
            yield self._branch(node)
        elif node.type.partition("_")[0] in _LOOPS and node.type != "do_block":
            yield self._loop(node)
        elif "assignment" in node.type or node.type in (*_DECLARATIONS, "short_var_declaration"):
            yield self._binding(node)
        else:
            yield from map(self.visit, node.children)

    def _use(self, leaf: Node) -> None:
        if leaf.is_named and (number := self._positions.get(leaf.id)) is not None:
            flow, name = self.flows.setdefault(number, Flow(False)), text(leaf)
            if name in self._reaching:
                flow.sources |= self._reaching[name] - {number}
            elif leaf.type in _NAMES:
                self._reaching[name] = frozenset([number])

    def _define(self, target: Node, value: Node | None, computed: bool) -> None:
        sources = self._values(value) if value else []
        for number in self._values(target):
            self.flows.setdefault(number, Flow(computed)).sources.update(sources)
            self._reaching[text(self.leaves[number])] = frozenset([number])

    def _values(self, node: Node) -> list[int]:
        return [self._positions[leaf.id] for leaf in leaves(node) if leaf.is_named]

    def _binding(self, node: Node) -> _Walk:
        """Read the value, then set the target. Any other children follow."""
        target = first_field(node, "left", "name", "declarator", "pattern")
        value = first_field(node, "right", "value")
        rest = [each for each in node.named_children if each not in (target, value)]
        if node.type == "variable_declarator" and rest and not value:  # C# names no such field.
            value = rest.pop()
        if value:
            yield self.visit(value)
        if target:
            self._define(target, value, node.type not in _DECLARATIONS)
        yield from map(self.visit, rest)

    def _branch(self, node: Node) -> _Walk:
        condition = node.child_by_field_name("condition")
        alternatives = node.children_by_field_name("alternative")
        before, outcomes = self._reaching.copy(), []
        for each in (child for child in node.children if child not in alternatives):
            yield self.visit(each)
            before = self._reaching.copy() if each == condition else before
        for alternative in [*alternatives] if alternatives else (None,):
            outcomes.append(self._reaching)
            self._reaching = before.copy()
            if alternative:
                yield self.visit(alternative)
        for name, setters in (pair for outcome in outcomes for pair in outcome.items()):
            self._reaching[name] = self._reaching.get(name, frozenset()) | setters

    def _loop(self, node: Node) -> _Walk:
        """Visit a loop twice, so that the end of the body reaches its start."""
        binds = first_field(node, "right", "value") is not None
        outer = self._repeating
        for self._repeating in (True,) if outer else (False, True):
            yield from [self._binding(node)] if binds else map(self.visit, node.children)
        self._repeating = outer
