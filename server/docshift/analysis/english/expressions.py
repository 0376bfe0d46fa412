"""Read an expression of any of the grammars into one small tree."""

import re
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node

from docshift.analysis.node_types import (
    is_plain_call,
    is_plain_member,
    is_subscript,
    is_wrapper,
)
from docshift.syntax.nodes import parts, text

Kind = Literal[
    "name", "member", "call", "index", "operator", "null", "boolean", "number", "string", "list", ""
]

_MAX_DEPTH = 12
_NAMES = (
    *("identifier", "name", "variable_name", "constant", "instance_variable", "this", "self"),
    *("type_identifier", "qualified_name", "scope_resolution", "class_constant_access_expression"),
)
_OPERATORS = re.compile(r"(boolean|comparison|not)_operator|\w*(binary|unary)\w*|instanceof_\w+")
_LISTS = ("list", "tuple", "set", "array", "array_creation_expression")
_SYNONYMS = {"&&": "and", "||": "or", "!": "not", "<>": "!="}


@dataclass(frozen=True, slots=True)
class Expression:
    """A name, a literal, or something applied to `operands`. Any other kind is empty.

    A member or a method call has its receiver in `of`, and an index has what is indexed.
    """

    kind: Kind
    name: str  # of a variable, member, callee or operator, or the code of a literal
    node: Node
    of: "Expression | None" = None
    operands: tuple["Expression", ...] = ()


def read(node: Node, depth: int = 0) -> Expression:
    inner, kind = parts(node), node.type
    if depth > _MAX_DEPTH or node.has_error:
        return Expression("", "", node)
    if inner and (
        is_wrapper(kind) or kind in ("parenthesized_statements", "bracketed_argument_list")
    ):
        return read(inner[0], depth + 1)
    if inner and kind in ("argument", "named_expression", "keyword_argument"):
        return read(inner[-1], depth + 1)
    if literal := _literal(node):
        return Expression(literal, text(node), node)
    if kind in _NAMES:
        return Expression("name", text(node), node)
    if is_plain_member(kind) or (kind == "call" and _is_attribute_read(node)):
        return Expression("member", text(inner[-1]), node, read(node.children[0], depth + 1))
    if is_plain_call(kind):
        return _call(node, depth + 1)
    if is_subscript(kind) and len(inner) == 2:
        whole, key = _read_all(inner, depth + 1)
        return Expression("index", "", node, whole, (key,))
    if kind in _LISTS:
        return Expression("list", "", node, None, _read_all(inner, depth + 1))
    if kind == "is_pattern_expression":
        return _pattern(read(inner[0], depth + 1), inner[1])
    if _OPERATORS.fullmatch(kind):
        return _operator(node, depth + 1)
    return Expression("", "", node)


def applied(operator: str, *operands: Expression) -> Expression:
    return Expression("operator", operator, operands[0].node, None, operands)


def _read_all(nodes: list[Node], depth: int) -> tuple[Expression, ...]:
    return tuple(read(node, depth) for node in nodes)


def _literal(node: Node) -> Kind:
    if node.end_byte - node.start_byte > 40:
        return ""
    code = text(node)
    if code in ("None", "null", "NULL", "nil", "undefined"):
        return "null"
    if code.lower() in ("true", "false"):
        return "boolean"
    if re.fullmatch(r"-?\d[\w.]*", code) and "call" not in node.type:
        return "number"
    quoted = re.fullmatch(r"""b?("[^"`\n]*"|'[^'`\n]*')|:\w+""", code)
    return "string" if quoted and not re.search(r"#\{|\$\w", code) else ""


def _is_attribute_read(node: Node) -> bool:
    """Whether a call has a receiver and no arguments or block, as `user.name` does in Ruby."""
    return node.child_by_field_name("receiver") is not None and len(parts(node)) == 2


def _call(node: Node, depth: int) -> Expression:
    field = node.child_by_field_name
    arguments = _read_all(parts(field("arguments")), depth)
    if field("block") or (field("arguments") or node).type == "generator_expression":
        arguments = (Expression("", "", node),)
    if function := field("function"):
        callee = read(function, depth)
        kind: Kind = "call" if callee.kind in ("name", "member") else ""
        return Expression(kind, callee.name, node, callee.of, arguments)
    receiver = field("object") or field("receiver") or field("scope")
    name = text(field("name") or field("method"))
    return Expression("call", name, node, read(receiver, depth) if receiver else None, arguments)


def _operator(node: Node, depth: int) -> Expression:
    signs = [" ".join(text(each).split()) for each in node.children if not each.is_named]
    signs = [_SYNONYMS.get(sign, sign) for sign in signs]
    operands = _read_all(parts(node), depth)
    if not signs or not operands:
        return Expression("", "", node)
    if len(signs) == 2 and len(operands) == 3:  # a chain, such as `0 <= index < size`
        return applied("and", applied(signs[0], *operands[:2]), applied(signs[1], *operands[1:]))
    if signs == ["&"] and len(operands) == 1:
        return operands[0]
    return Expression("operator" if len(signs) == 1 else "", signs[0], node, None, operands[:2])


def _pattern(subject: Expression, pattern: Node) -> Expression:
    """Read C#'s `x is null`, `x is not null` or `x is Type name`."""
    inner = parts(pattern)
    if pattern.type == "negated_pattern" and inner:
        return applied("not", _pattern(subject, inner[0]))
    if pattern.type == "declaration_pattern":
        return applied("instanceof", subject, read(inner[0]))
    if pattern.type == "constant_pattern" and (constant := read(inner[0])).kind == "null":
        return applied("is", subject, constant)
    return Expression("", "", pattern)
