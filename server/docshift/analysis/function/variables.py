"""What a function's variables are set to, and how its parameters are used."""

from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from docshift.analysis.function.body import Body
from docshift.analysis.function.expressions import (
    bare,
    member_name,
    name_of,
    operator,
)
from docshift.analysis.node_types import (
    assigned_value,
    is_assignment,
    is_declarator,
    is_member,
    is_subscript,
)
from docshift.syntax.features import one_of
from docshift.syntax.nodes import child, first_field, parts, text

# These bind the names in one of their fields to values that the code does not show.
_BINDS_FIELD = one_of("""
for_statement for_in_statement for_in_clause enhanced_for_statement foreach_statement range_clause
for as_pattern catch_clause catch_formal_parameter catch_declaration resource receive_statement
type_switch_statement declaration_expression declaration_pattern arrow_function lambda_expression
function_definition function_declaration aliased_import
""")
_BINDS_ALL = one_of("""
parameters formal_parameters lambda_parameters inferred_parameters parameter_list block_parameters
case_pattern exception_variable by_ref type_pattern
""")
_SPREADS = ("splat", "splat_argument", "spread_element", "variadic_argument", "variadic_unpacking")
_USES_ALL = one_of("arguments locals vars func_get_args compact binding eval")


def targets(node: Node | None) -> Iterator[Node]:
    """List the variables, members and items in the left side of an assignment."""
    pending = [node] if node else []
    while pending:
        node = pending.pop()
        whole = is_member(node.type) or is_subscript(node.type) or "unary" in node.type
        if whole or name_of(node) or node.type == "call" or not node.named_child_count:
            yield node
        else:
            skipped = first_field(node, "right", "type", "key")
            pending += [each for each in reversed(parts(node)) if each != skipped]


class Variables:
    """Names are not told apart by block, so a name has the values of all that share it."""

    def __init__(self, body: Body) -> None:
        self._body, self._params = body, set(body.symbol.param_names)
        self.values: dict[str, list[Node | None]] = defaultdict(list)  # None is an unknown one
        self.uses: dict[str, list[Node]] = defaultdict(list)
        self.declared: set[str] = set()
        self.shared: set[str] = set()  # by `global` or `nonlocal`
        self._targets: set[Node] = set()
        self._firsts: dict[str, Node] = {}  # the call in Go's `user, err := find(id)`
        for result in parts(first_field(body.symbol.node, "result")):
            for name in result.children_by_field_name("name"):
                self._bind(name, True)
        for node in body.nodes:
            self._read(node)

    def _read(self, node: Node) -> None:
        kind = node.type
        if name := name_of(node):
            if node not in self._targets and not self._is_label(node):
                self.uses[name].append(node)
        elif is_assignment(kind) or is_declarator(kind):
            self._assign(node)
        elif kind == "instanceof_expression":
            self._bind(first_field(node, "name"), True)
        elif _BINDS_FIELD(kind):
            self._bind(first_field(node, "left", "alias", "pattern", "name", "parameter"), True)
            self._bind(child(node, "implicit_parameter") or first_field(node, "parameters"), True)
            if kind == "foreach_statement" and not first_field(node, "left") and parts(node)[1:]:
                self._bind(parts(node)[1], True)
        elif _BINDS_ALL(kind):
            self._bind(node, True)
        elif kind in ("global_statement", "nonlocal_statement", "global_declaration"):
            self.shared.update(map(name_of, parts(node)))
        elif kind in ("unary_expression", "argument") and operator(node) in ("&", "ref", "out"):
            for each in filter(name_of, parts(node)):
                self.values[name_of(each)].append(None)

    def _assign(self, node: Node) -> None:
        left, right = first_field(node, "left", "name"), assigned_value(node)
        declares = not is_assignment(node.type) or self._body.language.scoping.assignment_declares
        names = node.children_by_field_name("name")[1:]
        plain = not is_assignment(node.type) or child(node, "=")
        if left and right and plain and not names and (name := name_of(bare(left))):
            self.values[name].append(bare(right))
            self._targets.add(bare(left))
            self.declared.update([name] if declares else [])
        else:
            for each in (left, *names):
                self._bind(each, declares)
            if node.type == "short_var_declaration" and right and parts(left):
                self._firsts[name_of(parts(left)[0])] = bare(right)

    def _bind(self, pattern: Node | None, declares: bool) -> None:
        for name in filter(None, map(name_of, targets(pattern))):
            self.values[name].append(None)
            self.declared.update([name] if declares else [])

    def _is_label(self, node: Node) -> bool:
        """Whether a name is a member's or a keyword's, and so no variable."""
        parent = self._body.parents.get(node)
        if parent is None or node.type == "variable_name":
            return False
        labelled = is_member(parent.type) or parent.type.endswith(("argument", "method_invocation"))
        labelled |= parent.type == "call" and parent.child_by_field_name("receiver") is not None
        return labelled and member_name(parent) == node

    def local_values(self, node: Node) -> list[Node]:
        """List all that a local variable is set to, or nothing if the code hides some of it."""
        name = name_of(node)
        is_local = name in self.declared and name not in self.shared
        values = self.values.get(name, [])
        if not is_local or name in self._params or not all(values):
            return []
        return [value for value in values if value]

    def resolved(self, node: Node) -> Node:
        """Give the value of a local variable that is set once, and any other node as it is."""
        values = self.values.get(name_of(node := bare(node)), [])
        return next(iter(self.local_values(node)), node) if len(values) == 1 else node

    def origin(self, node: Node) -> Node:
        """Resolve a variable, also where it takes the first of a call's results."""
        name = name_of(bare(node))
        is_first = name in self._firsts and len(self.values.get(name, [])) == 1
        return self._firsts[name] if is_first else self.resolved(node)

    def handed_on(self) -> tuple[str, ...]:
        calls = self._body.calls.values()
        handed = {bare(value) for call in calls for _, value in call.arguments}
        handed |= {parts(n)[0] for n in handed if n.type.endswith(_SPREADS) and parts(n)}
        return tuple(
            name
            for name in self._body.symbol.param_names
            if name in self.uses and name not in self.values and handed.issuperset(self.uses[name])
        )

    def unused(self) -> tuple[str, ...]:
        body = self._body
        reflects = any(map(_USES_ALL, [*self.uses, *(call.name for call in body.calls.values())]))
        implicit = body.language.results.implicit_return and "super" in text(body.root)
        implicit |= body.language.results.yield_calls_block and body.symbol.yields
        if reflects or implicit or first_field(body.symbol.node, "accessors"):
            return ()
        named = {*self.uses, *self.values}
        named |= {text(node).rstrip(":") for node in body.nodes if node.type == "hash_key_symbol"}
        # A parameter may be renamed, become a field, or serve in the default of another.
        listed = first_field(body.symbol.node, "parameters", "parameter")
        plain = _plain_parameters(listed) if listed else set()
        return tuple(n for n in body.symbol.param_names if n in plain and n not in named)


def _plain_parameters(listed: Node) -> set[str]:
    """Name the variables that stand once in a parameter list, and do not declare a field."""
    once, twice, pending = set[str](), set[str](), [listed]
    while pending:
        node = pending.pop()
        if name := name_of(node):
            (twice if name in once else once).add(name)
        elif not child(node, "accessibility_modifier", "visibility_modifier", "readonly"):
            pending += parts(node)
    return once - twice
