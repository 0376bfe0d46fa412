"""The writes that a function's caller can see."""

import re
from collections.abc import Iterator
from typing import Literal

from tree_sitter import Node

from docshift.analysis.facts import Change
from docshift.analysis.function.body import Body
from docshift.analysis.function.expressions import (
    Invocation,
    bare,
    base_of,
    name_of,
    operator,
)
from docshift.analysis.function.shapes import Shapes
from docshift.analysis.function.variables import Variables, targets
from docshift.analysis.node_types import (
    is_assignment,
    is_member,
    is_subscript,
)
from docshift.syntax.features import one_of
from docshift.syntax.nodes import child, field_text, first_field, parts

_How = Literal["set", "add", "remove", "clear", "other"]
_Owner = Literal["self", "param", "outer"]
# What is written to, how, and whether it is the object that changes and not the variable.
_Write = tuple[Node, _How, bool]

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
# The others count only where their result is dropped, since they may make a new value.
_ALWAYS_MUTATES = one_of("pop popleft popitem setdefault dequeue splice offer putifabsent removeif")
_DROPS_RESULT = one_of("""
expression_statement body_statement then else block_body if_modifier unless_modifier
""")
_GATHERS = one_of("splat_parameter hash_splat_parameter")  # Ruby's, whose `Param` has no prefix
_REFERENCE = re.compile(r"(?:\b(?:ref|out) \S+ |&\$)(\w+)")
_STEPS = ("update_expression", "inc_statement", "dec_statement", "fix_unary_expression")
_IMMUTABLE = re.compile(r"Big(Decimal|Integer)|Time|Date|Duration|Immutable|Money|\b[Ss]tring\b")
# Their `put`, `delete` and `push` send a request or add a route.
_REMOTE = re.compile(r"(?i)(http|client|api|router|\bapp|axios|service|requests?|server)$")
# Any other name from outside may be a module, as in `os.remove(path)`.
_SHARED_CONTAINER = re.compile(r"_\w+|[A-Z_]{4,}|[a-z]*(?i:cache|registry)")


class Changes:
    def __init__(self, body: Body, variables: Variables, shapes: Shapes) -> None:
        self._body, self._variables, self._shapes = body, variables, shapes
        symbol = body.symbol
        self._types = {param.name: param.type for param in symbol.params}
        # `*args` and `**kwargs` are the function's own, and so is a parameter that it sets anew.
        listed = symbol.node.child_by_field_name("parameters")
        gathered = {param.name for param in symbol.params if param.prefix}
        gathered |= {field_text(each, "name") for each in parts(listed) if _GATHERS(each.type)}
        self._params = set(symbol.param_names)
        self._callers = self._params - gathered - set(variables.values)
        self._references = set(_REFERENCE.findall(field_text(symbol.node, "parameters")))

    def __iter__(self) -> Iterator[Change]:
        for node in self._body.nodes:
            for target, how, in_place in self._writes(node):
                target = bare(target)
                if not (owner := self._owner(target, in_place)):
                    continue
                if is_subscript(target.type) and (base := base_of(target)):
                    appends = len(parts(target)) == 1 and target.type == "subscript_expression"
                    target, how = base, "add" if appends else how
                conditions = self._body.places[node].conditions
                yield Change(self._body.source.line(target), owner, how, conditions)

    def _writes(self, node: Node) -> Iterator[_Write]:
        kind = node.type
        if call := self._body.calls.get(node):
            yield from self._by_call(node, call)
        elif is_assignment(kind):
            yield from self._by_assignment(node)
        elif kind.endswith(_STEPS) and operator(node) in ("++", "--"):
            yield from ((each, "other", False) for each in parts(node))
        elif kind in ("delete_statement", "unset_statement") or (
            kind == "unary_expression" and operator(node) == "delete"
        ):
            yield from ((each, "remove", False) for part in parts(node) for each in targets(part))
        elif kind == "binary" and operator(node) == "<<" and self._is_statement(node):
            yield parts(node)[0], "add", True

    def _by_assignment(self, node: Node) -> Iterator[_Write]:
        right, parent = first_field(node, "right"), self._body.parents.get(node, node)
        if right is None or parent.type == "initializer_expression":
            return
        how: _How = "set" if child(node, "=") else "other"
        call = self._body.calls.get(bare(right))
        grown = [v.text for _, v in call.arguments[:1] if call.name == "append"] if call else []
        for target in targets(first_field(node, "left")):
            yield target, "add" if target.text in grown else how, False

    def _by_call(self, node: Node, call: Invocation) -> Iterator[_Write]:
        how = None if call.name.isupper() else _HOW.get(call.name.lower())
        if call.receiver is None:
            is_builtin = self._body.language.scoping.is_builtin
            if how and call.name in ("delete", "clear") and is_builtin(call.name):
                yield from ((value, how, True) for _, value in call.arguments[:1])
        elif how and (self._is_statement(node) or _ALWAYS_MUTATES(call.name.lower())):
            if self._is_container(call.receiver):
                yield call.receiver, how, True
        elif re.match(r"[Ss]et[A-Z]", call.name) and name_of(call.receiver) in self._params:
            yield call.receiver, "set", True

    def _is_container(self, receiver: Node) -> bool:
        name = name_of(receiver)
        type_ = re.split(r"[<\[]", self._types.get(name, ""))[0]
        is_remote = _REMOTE.search(self._body.source.line(receiver))
        if self._shapes.is_self(receiver) or is_remote or _IMMUTABLE.search(type_):
            return False
        if self._owner(receiver, True) != "outer" or name in self._variables.shared:
            return True
        return bool(_SHARED_CONTAINER.fullmatch(name))

    def _is_statement(self, node: Node) -> bool:
        return _DROPS_RESULT(self._body.parents.get(node, node).type)

    def _owner(self, target: Node, in_place: bool) -> _Owner | None:
        root = target
        while base := _holder(root):
            root, in_place = bare(base), True
        name = name_of(root)
        if root.type == "instance_variable" or self._shapes.is_self(root):
            is_seen = root.type == "instance_variable" or in_place
            return "self" if is_seen and not self._is_copy(target, root) else None
        is_global = root.type in ("global_variable", "class_variable", "relative_scope")
        if is_global or name in self._variables.shared:
            return "outer"
        if name in self._params:
            is_seen = in_place and name in self._callers and not self._is_copy(target, root)
            is_seen = is_seen and not _is_array_item(target)
            return "param" if is_seen or name in self._references else None
        if name in ("", "_") or name in self._variables.declared or root.type == "variable_name":
            return None
        is_own = self._is_member(name) if self._body.language.scoping.members_in_scope else False
        return "self" if is_own or name == "cls" else "outer"

    def _is_member(self, name: str) -> bool:
        """A bare name with a capital is a class or a constant, unless a property has it."""
        symbol = self._body.symbol
        if any("static" in field.split() for field in self._body.modifiers):
            return False
        return not name[0].isupper() or bool(symbol.parent and symbol.parent.has_member(name))

    def _is_copy(self, target: Node, root: Node) -> bool:
        """Whether a write may go to a field of a Go struct that was passed by value."""
        holder = self._body.parents.get(target, target)
        if holder.type not in ("expression_list", "inc_statement", "dec_statement"):
            return False
        while target.type == "selector_expression" and (base := base_of(target)):
            target = base
        receiver = field_text(self._body.symbol.node, "receiver")
        return target == root and "*" not in self._types.get(name_of(root), receiver)


def _is_array_item(target: Node) -> bool:
    """Whether a write is like PHP's `$rows[0]['id'] = 1`, whose array is passed by value."""
    whole = target
    while is_subscript(whole.type) and (base := base_of(whole)):
        whole = base
    return whole != target and whole.type == "variable_name"


def _holder(node: Node) -> Node | None:
    is_attribute = node.type == "call" and not first_field(node, "arguments")  # Ruby's `self.size`
    if is_attribute or is_member(node.type) or is_subscript(node.type):
        return base_of(node)
    return first_field(node, "operand") if operator(node) == "*" else None
