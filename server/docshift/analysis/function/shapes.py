"""What an expression evidently is."""

import re

from tree_sitter import Node

from docshift.analysis.facts import Shape
from docshift.analysis.function.body import Body, is_function
from docshift.analysis.function.expressions import (
    Invocation,
    bare,
    is_creation,
    is_string,
    name_of,
    operator,
    string_text,
)
from docshift.analysis.function.variables import Variables
from docshift.analysis.names import self_names
from docshift.syntax.features import one_of
from docshift.syntax.nodes import first_field, parts, text


def _table(groups: dict[Shape, str]) -> dict[str, Shape]:
    return {name: shape for shape, names in groups.items() for name in names.split()}


_BY_TYPE = _table(
    {
        "none": "none null nil undefined null_literal",
        "true": "true",
        "false": "false",
        "boolean": "not_operator comparison_operator instanceof_expression is_pattern_expression",
        "number": """integer float number int_literal float_literal integer_literal real_literal
            decimal_integer_literal hex_integer_literal decimal_floating_point_literal""",
        "string": "heredoc heredoc_beginning nowdoc",
        "collection": "list_comprehension set_comprehension dictionary_comprehension",
        "object": "implicit_object_creation_expression anonymous_object_creation_expression regex",
        "function": "method_reference",
        "markup": "jsx_element jsx_self_closing_element",
    }
)
_LISTS = one_of("""
list tuple set dictionary array hash expression_list argument_list collection_expression
""")
_COLLECTION_TYPE = re.compile(
    r"(Array|Linked|Hash|Tree|LinkedHash)?(List|Map|Set)|Array|Dictionary"
)
_BUILTINS = _table(
    {
        "boolean": "bool isinstance issubclass hasattr callable any all Boolean isset empty",
        "number": "len int float Number parseInt parseFloat strlen",
        "string": "str repr String sprintf",
        "collection": "list dict set tuple frozenset sorted",
    }
)
_STATIC = _table(
    {
        "empty": """Optional.empty Stream.empty Collections.emptyList Collections.emptyMap
            Collections.emptySet Array.Empty Enumerable.Empty""",
        "string": "String.format String.join string.Format fmt.Sprintf fmt.Sprint json.dumps",
        "collection": "List.of Set.of Map.of Arrays.asList Array.from Object.keys Object.values",
        "boolean": "Array.isArray Objects.equals",
        "object": "Optional.of",
    }
)
_COMPARISONS = one_of("== != === !== < > <= >= instanceof in")
_TRUTHS = {"true", "false", "boolean"}
_MAX_DEPTH = 8


class Shapes:
    def __init__(self, body: Body, variables: Variables) -> None:
        self._body, self._variables = body, variables
        self._of_names: dict[str, Shape] = {}
        others = {"cls", *variables.declared, *body.symbol.param_names}
        self._selves = self_names(body.symbol) - others

    def is_self(self, node: Node) -> bool:
        return node.descendant_count < 4 and text(node) in self._selves

    def of(self, node: Node, depth: int = 0) -> Shape:
        node = bare(node)
        kind = node.type
        if depth > _MAX_DEPTH:
            return "unknown"
        if kind in _BY_TYPE or is_function(kind):
            return _BY_TYPE.get(kind, "function")
        if kind in ("boolean", "boolean_literal"):
            return "true" if text(node).lower() == "true" else "false"
        if self.is_self(node):
            return "self"
        if is_string(kind):
            return "empty" if string_text(node) == "" else "string"
        if _LISTS(kind) or kind in ("object", "array_creation_expression", "composite_literal"):
            return _of_literal(node)
        if call := self._body.calls.get(node):
            return self._of_call(node, call)
        if name := name_of(node):
            if name not in self._of_names:
                self._of_names[name] = "unknown"
                self._of_names[name] = self._of_variable(node, depth + 1)
            return self._of_names[name]
        if arms := self._body.arms.get(node):
            return _common({self.of(a.body[-1], depth + 1) if a.body else "unknown" for a in arms})
        return self._of_operation(node, depth + 1)

    def _of_variable(self, node: Node, depth: int) -> Shape:
        """A variable that starts empty may be filled, so it is never "empty"."""
        shapes: set[Shape] = set()
        for value in self._variables.local_values(node):
            shape = self.of(value, depth)
            filled: Shape = "object" if value.type == "object" else "collection"
            if shape == "empty":
                shape = "string" if is_string(value.type) else filled
                shape = "unknown" if value.type == "method_invocation" else shape
            shapes.add(shape)
        return _common(shapes)

    def _of_call(self, node: Node, call: Invocation) -> Shape:
        if is_creation(node.type):
            if re.search(r"(Promise|Future|Task)$", call.name):
                return "unknown"  # What it resolves to is the result.
            if not _COLLECTION_TYPE.fullmatch(call.name):
                return "object"
            return "empty" if re.search(r"\(\)$", text(node)) else "collection"
        receiver = self._body.source.line(call.receiver)
        if call.receiver and is_string(call.receiver.type) and call.name in ("join", "format"):
            return "string"
        if receiver:
            shape = _STATIC.get(f"{receiver}.{call.name}", "unknown")
        else:
            # Where members are in scope, a bare call is a method's and not a built-in's.
            own = (
                self._body.language.scoping.members_in_scope or call.name in self._variables.values
            )
            builtin = not own and self._body.language.scoping.is_builtin(call.name)
            shape = _BUILTINS.get(call.name, "unknown") if builtin else "unknown"
        if shape == "collection" and not call.arguments:
            return "empty"
        # Ruby's calls have a method, and Python's have a function.
        creator = "new" if first_field(node, "method") else r"cls|_?[A-Z]+[a-z]\w*"
        creates = re.fullmatch(creator, call.name)
        return "object" if shape == "unknown" and node.type == "call" and creates else shape

    def _of_operation(self, node: Node, depth: int) -> Shape:
        if not re.search("unary|binary|boolean_operator", node.type) or not parts(node):
            return "unknown"
        sign, operands = operator(node), parts(node)
        if "unary" in node.type:
            if sign in ("-", "&") and (inner := self.of(operands[0], depth)) in (
                "number",
                "object",
            ):
                return inner
            signs: dict[str, Shape] = {"!": "boolean", "not": "boolean", "void": "none"}
            return signs.get(sign, "unknown") if "postfix" not in node.type else "unknown"
        if _COMPARISONS(sign):
            return "boolean"
        shapes = [self.of(each, depth) for each in operands]
        if sign in ("&&", "||", "and", "or"):
            return "boolean" if _TRUTHS.issuperset(shapes) else "unknown"
        if (
            sign == "."
            or (sign == "+" and "string" in shapes)
            or (sign, shapes[0]) == ("%", "string")
        ):
            return "string"
        return "number" if set(shapes) == {"number"} else "unknown"


def _of_literal(node: Node) -> Shape:
    if type_ := first_field(node, "type"):
        is_struct = node.type == "composite_literal" and not re.match(r"\[|map\[", text(type_))
        if is_struct:
            return "object"
        return "empty" if re.search(r"(\{\s*\}|\w\[0\])$", text(node)) else "collection"
    return "empty" if not parts(node) else "object" if node.type == "object" else "collection"


def _common(shapes: set[Shape]) -> Shape:
    if len(shapes) == 1:
        return shapes.pop()
    return "boolean" if shapes and shapes <= _TRUTHS else "unknown"
