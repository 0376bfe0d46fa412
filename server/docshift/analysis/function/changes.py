"""The writes that a function's caller can see."""

import re
from collections.abc import Iterator
from typing import Literal

from tree_sitter import Node

from docshift.analysis.facts import Change
from docshift.analysis.function.body import Body
from docshift.analysis.function.expressions import (
    bare,
    base_of,
    is_member,
    is_subscript,
    name_of,
    operator,
)
from docshift.analysis.function.shapes import Shapes
from docshift.analysis.function.variables import Variables, is_assignment, targets
from docshift.syntax.nodes import child, first_field, parts, text

_How = Literal["set", "add", "remove", "clear", "other"]
_Owner = Literal["self", "param", "outer"]

_MUTATORS: dict[_How, str] = {
    "add": """append appendleft extend insert add addall addrange addfirst addlast push unshift
        enqueue offer put putall putifabsent setdefault""",
    "remove": """remove removeall removeif removeat discard pop popleft popitem shift delete dequeue
        poll""",
    "clear": "clear",
    "set": "set",
    "other": "update sort reverse splice",
}
_HOW = {name: how for how, names in _MUTATORS.items() for name in names.split()}
_STEPS = ("update_expression", "inc_statement", "dec_statement", "fix_unary_expression")
# Their `add` and `remove` make a new value.
_IMMUTABLE = re.compile(r"Big(Decimal|Integer)|Time|Date|Duration|Immutable|Money|\b[Ss]tring\b")


class Changes:
    def __init__(self, body: Body, variables: Variables, shapes: Shapes) -> None:
        self._body, self._variables, self._shapes = body, variables, shapes
        self._types = {param.name: param.type for param in body.symbol.params}
        self._params = set(body.symbol.param_names)

    def __iter__(self) -> Iterator[Change]:
        for node in self._body.nodes:
            for target, how, in_place in self._writes(node):
                target = bare(target)
                if is_subscript(target.type) and (base := base_of(target)):
                    appends = len(parts(target)) == 1 and target.type == "subscript_expression"
                    target, how, in_place = base, "add" if appends else how, True
                if owner := self._owner(target, in_place):
                    conditions = self._body.places[node].conditions
                    yield Change(self._body.source.line(target), owner, how, conditions)

    def _writes(self, node: Node) -> Iterator[tuple[Node, _How, bool]]:
        """Give what a node writes to, how, and whether it changes the object or the variable."""
        kind = node.type
        if is_assignment(kind) and (right := first_field(node, "right")):
            if self._body.parents.get(node, node).type == "initializer_expression":
                return
            how: _How = "set" if child(node, "=") else "other"
            call = self._body.calls.get(bare(right))
            grown = [v.text for _, v in call.arguments[:1] if call.name == "append"] if call else []
            for target in targets(first_field(node, "left")):
                yield target, "add" if target.text in grown else how, False
        elif kind.endswith(_STEPS) and operator(node) in ("++", "--") and parts(node):
            yield parts(node)[0], "other", False
        elif kind in ("delete_statement", "unset_statement") or (
            kind == "unary_expression" and operator(node) == "delete"
        ):
            yield from ((each, "remove", False) for part in parts(node) for each in targets(part))
        elif kind == "binary" and operator(node) == "<<":
            if self._is_statement(node):
                yield parts(node)[0], "add", True
        elif call := self._body.calls.get(node):
            known = None if call.name.isupper() else _HOW.get(call.name.lower())
            if call.receiver is None:
                if (
                    call.name in ("delete", "clear")
                    and known
                    and call.arguments
                    and self._body.language.results.errors_as_results
                ):
                    yield call.arguments[0][1], known, True
            elif known and (
                self._is_statement(node) or call.name.startswith(("pop", "poll", "setdefault"))
            ):
                is_module = name_of(call.receiver) not in self._params | self._variables.shared
                if not self._shapes.is_self(call.receiver) and self._is_container(
                    call.receiver, is_module
                ):
                    yield call.receiver, known, True
            elif re.match(r"[Ss]et[A-Z]", call.name) and name_of(call.receiver) in self._params:
                yield call.receiver, "set", True

    def _is_container(self, receiver: Node, may_be_module: bool) -> bool:
        """A name from outside may be a module, as in `os.remove(path)`."""
        name = name_of(receiver)
        if _IMMUTABLE.search(re.split(r"[<\[]", self._types.get(name, ""))[0]):
            return False
        if self._owner(receiver, True) != "outer" or not may_be_module:
            return True
        return bool(re.fullmatch(r"_\w+|[A-Z_]{4,}|(?i:\w*(cache|registry|map|list))", name))

    def _is_statement(self, node: Node) -> bool:
        """Whether a call's result is dropped, so that it is made for its effect."""
        parent = self._body.parents.get(node, node)
        return parent.type in (
            "expression_statement",
            "body_statement",
            "then",
            "else",
            "block_body",
            "if_modifier",
            "unless_modifier",
        )

    def _owner(self, target: Node, in_place: bool) -> _Owner | None:
        root: Node | None = target
        while root and (base := self._holder(root)):
            root, in_place = bare(base), True
        if root is None:
            return None
        name, scoping = name_of(root), self._body.language.scoping
        if root.type == "instance_variable" or (self._shapes.is_self(root) and in_place):
            return None if self._is_copy(target, root) else "self"
        if root.type in ("global_variable", "class_variable", "relative_scope"):
            return "outer"
        if name in self._variables.shared:
            return "outer"
        if name in self._params:
            rebound = name in self._variables.values
            gathered = any(p.prefix and p.name == name for p in self._body.symbol.params)
            return (
                "param"
                if in_place and not (rebound or gathered or self._is_copy(target, root))
                else None
            )
        if name in ("", "_") or name in self._variables.declared or root.type == "variable_name":
            return None
        if scoping.members_in_scope:
            return "outer" if root != target and name[0].isupper() else "self"
        return "self" if name == "cls" else "outer"

    def _holder(self, node: Node) -> Node | None:
        if is_member(node.type) or is_subscript(node.type):
            return base_of(node)
        if node.type == "call" and not first_field(node, "arguments"):  # Ruby's `self.size`
            return base_of(node)
        return first_field(node, "operand") if operator(node) == "*" else None

    def _is_copy(self, target: Node, root: Node) -> bool:
        """Whether a write goes to a field of a Go struct that was passed by value."""
        if target.type != "selector_expression" or base_of(target) != root:
            return False
        whole = self._body.parents.get(target, target).type
        receiver = text(first_field(self._body.symbol.node, "receiver"))
        type_ = self._types.get(name_of(root), receiver)
        return "*" not in type_ and whole not in (
            "index_expression",
            "selector_expression",
            "argument_list",
        )
