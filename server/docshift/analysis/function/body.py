"""One pass over a function, which notes where each of its nodes stands."""

from dataclasses import dataclass, replace

from tree_sitter import Node

from docshift.analysis.facts import Condition
from docshift.analysis.function.branches import (
    Arm,
    Branches,
    Conditions,
    is_handler,
    is_if,
    is_switch,
    within,
)
from docshift.analysis.function.expressions import Invocation, invocation, operator
from docshift.analysis.function.source import Source
from docshift.analysis.node_types import (
    is_loop,
)
from docshift.syntax.callbacks import runs_at_once
from docshift.syntax.features import one_of
from docshift.syntax.nodes import child, first_field, parts, text
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol

is_function = one_of("""
function_definition lambda function_declaration generator_function_declaration function_expression
generator_function arrow_function method_definition lambda_expression func_literal
anonymous_function anonymous_method_expression local_function_statement method singleton_method
""")
_CLASSES = one_of("class_definition class_body anonymous_class")
_BINARY = one_of("boolean_operator binary_expression binary")
_KEEPS_BLOCK = one_of("lambda proc new define_method define_singleton_method at_exit")


@dataclass(frozen=True, slots=True)
class Place:
    conditions: Conditions = ()
    inner: bool = False  # in another function, whose `return` is not this one's
    deferred: bool = False  # in a function that may run later, or never


class Body:
    """A function's named nodes in the order of the source."""

    def __init__(self, parsed: Parsed, symbol: Symbol, source: Source) -> None:
        self.language, self.symbol, self.source = parsed.language, symbol, source
        self.root = _root(symbol.node)
        self.modifiers = [text(n) for n in symbol.node.children if n.type.startswith("modifier")]
        self.nodes: list[Node] = []
        self.places: dict[Node, Place] = {}
        self.parents: dict[Node, Node] = {}
        self.arms: dict[Node, list[Arm]] = {}
        self.unmatched: set[Conditions] = set()  # where a `switch` without a default has no case
        self.calls: dict[Node, Invocation] = {}
        self._branches = Branches(parsed.language, symbol, source)
        initializer = child(symbol.node, "constructor_initializer")
        pending = [(node, Place()) for node in (self.root, initializer) if node]
        while pending:
            node, place = pending.pop()
            place = self.places.setdefault(node, place)
            self.nodes.append(node)
            if children := parts(node):
                inside = self._enter(node, place)
                self.parents.update(dict.fromkeys(children, node))
                pending += [(each, inside) for each in reversed(children)]

    def _enter(self, node: Node, place: Place) -> Place:
        """Place the parts that have conditions of their own, and give the place of the rest."""
        kind = node.type
        if call := invocation(node):
            self.calls[node] = call
            self._enter_call(node, call, place)
        elif is_if(kind) or is_switch(kind):
            read = self._branches.of_if if is_if(kind) else self._branches.of_switch
            self.arms[node] = list(read(node, place.conditions))
            for arm in self.arms[node]:
                self.places.update(
                    dict.fromkeys(arm.body, replace(place, conditions=arm.conditions))
                )
                if is_switch(kind) and not arm.body:
                    self.unmatched.add(arm.conditions)
                if arm.test:
                    self.places[arm.test] = replace(place, conditions=arm.conditions[:-1])
        elif is_handler(kind):
            return _under(place, self._branches.caught(node))
        elif is_loop(kind):
            self._enter_loop(node, place)
        elif _BINARY(kind):
            self._enter_binary(node, place)
        elif kind == "rescue_modifier":
            self.places[parts(node)[-1]] = _under(place, Condition("", kind="catch"))
        elif kind == "try_statement" and (otherwise := child(node, "else_clause")):
            self.places[otherwise] = _under(place, Condition("", negated=True, kind="catch"))
        elif is_function(kind) or _CLASSES(kind):
            return self._enter_function(node, place)
        return place

    def _enter_function(self, node: Node, place: Place) -> Place:
        call = self.calls.get(self.parents.get(self.parents.get(node, node), node))
        if call and call.name in ("orElseThrow", "orElseGet"):
            return replace(place, inner=True)
        if runs_at_once(node, self.parents.get):
            return replace(
                _under(place, Condition(call.name if call else "", kind="loop")), inner=True
            )
        return _deferred(place)

    def _enter_call(self, node: Node, call: Invocation, place: Place) -> None:
        if call.name in ("orElseThrow", "orElseGet") and call.receiver:
            empty = _under(place, self._branches.empty(call.receiver))
            self.places.update({value: empty for _, value in call.arguments})
        if block := node.child_by_field_name("block"):
            repeated = _under(place, Condition(call.name, kind="loop"))
            self.places[block] = _deferred(place) if _KEEPS_BLOCK(call.name) else repeated

    def _enter_loop(self, node: Node, place: Place) -> None:
        if (body := node.child_by_field_name("body")) is None:
            return
        leads = body.start_byte < parts(node)[-1].start_byte and body == parts(node)[0]
        span = (body.end_byte, node.end_byte) if leads else (node.start_byte, body.start_byte)
        header = self.source.between(*span).rstrip(":;]} ")
        self.places[body] = _under(place, Condition(header, kind="loop"))
        if otherwise := node.child_by_field_name("alternative"):
            self.places[otherwise] = _under(place, Condition(header, negated=True, kind="loop"))

    def _enter_binary(self, node: Node, place: Place) -> None:
        left, right, sign = first_field(node, "left"), first_field(node, "right"), operator(node)
        if left and right and sign in ("&&", "and", "||", "or"):
            self.places[right] = _under(place, self._branches.test(left, sign in ("||", "or")))
        elif right and sign == "??":
            self.places[right] = _under(place, Condition(f"{self.source.line(left)} == null"))


def _under(place: Place, condition: Condition) -> Place:
    return Place(within(place.conditions, condition), place.inner, place.deferred)


def _deferred(place: Place) -> Place:
    return Place(within(place.conditions, Condition("", kind="callback")), True, True)


def _root(function: Node) -> Node | None:
    """Find a function's body. A C# property's is that of its getter."""
    accessors = parts(function.child_by_field_name("accessors"))
    function = next((each for each in accessors if child(each, "get")), function)
    return function.child_by_field_name("body") or child(function, "arrow_expression_clause")
