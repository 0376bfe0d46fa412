"""Read calls, members and strings in the same way in every grammar."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from docshift.analysis.node_types import (
    is_member,
    is_plain_call,
    is_subscript,
    is_wrapper,
)
from docshift.syntax.features import one_of
from docshift.syntax.nodes import child, first_field, parts, text

is_name = one_of("""
identifier variable_name shorthand_property_identifier shorthand_property_identifier_pattern
""")
is_string = one_of("""
string string_literal template_string interpreted_string_literal raw_string_literal encapsed_string
concatenated_string chained_string interpolated_string_expression verbatim_string_literal
""")
is_creation = one_of("new_expression object_creation_expression")
_CONSTRUCTS = one_of("""
explicit_constructor_invocation constructor_initializer jsx_opening_element jsx_self_closing_element
""")
_WRAPS_FIRST = one_of("satisfies_expression jsx_expression")
_WRAPS_ONE = one_of("""
expression_list argument_list parenthesized_statements array_element_initializer literal_element
""")
_QUOTED = re.compile(r"(?s)[A-Za-z$@]{0,3}(\"\"\"|'''|[\"'`])(.*)\1")


@dataclass(frozen=True, slots=True)
class Invocation:
    name: str
    at: int  # the offset of the name
    receiver: Node | None
    arguments: list[tuple[str, Node]]  # each one's keyword or "", and its value


def is_call(kind: str) -> bool:
    return is_plain_call(kind) or is_creation(kind) or _CONSTRUCTS(kind)


def bare(node: Node) -> Node:
    """Go inside brackets, casts and `await`."""
    while True:
        kind = node.type
        if kind == "cast_expression":
            inner = node.child_by_field_name("value")
        elif is_wrapper(kind) or _WRAPS_FIRST(kind) or (_WRAPS_ONE(kind) and len(parts(node)) == 1):
            inner = next(iter(parts(node)), None)
        else:
            inner = None
        if inner is None:
            return node
        node = inner


def name_of(node: Node | None) -> str:
    """Give a variable's name as `Param` has it, or nothing for any other node."""
    if node is None or not is_name(node.type):
        return ""
    return text(node).removeprefix("$" if node.type == "variable_name" else "@")


def operator(node: Node) -> str:
    sign = node.child_by_field_name("operator")
    return text(sign or next((each for each in node.children if not each.is_named), None))


def base_of(node: Node) -> Node | None:
    """Give what a member, an item or a method belongs to."""
    found = first_field(node, "object", "operand", "receiver", "scope", "expression", "array")
    if found is None and (is_member(node.type) or is_subscript(node.type)):
        return node.child(0) if node.type != "member_binding_expression" else None
    return found


def member_name(node: Node) -> Node | None:
    return first_field(node, "attribute", "property", "field", "method", "name")


def invocation(node: Node) -> Invocation | None:
    if not is_call(node.type):
        return None
    if node.type.startswith("jsx_"):
        return _component(node)
    callee = first_field(node, "function", "constructor")
    callee = callee or child(node, "base", "this") if node.type.endswith("initializer") else callee
    if is_creation(node.type):
        callee = callee or first_field(node, "type") or node.named_child(0)
    if callee is None or is_member((callee := bare(callee)).type):
        named, receiver = member_name(callee or node), base_of(callee or node)
    else:
        named, receiver = callee, None
    if named is None or named.end_byte - named.start_byte > 200:
        return None
    name = re.split(r"[.\\]", text(named).partition("<")[0])[-1]
    if not re.fullmatch(r"[\w$#]+[?!]?", name):
        return None  # It calls the result of an expression.
    listed = node.child_by_field_name("arguments") or child(node, "arguments", "argument_list")
    values = [listed] if listed and "argument" not in listed.type else parts(listed)
    return Invocation(name, named.start_byte, receiver, list(map(_argument, values)))


def _argument(node: Node) -> tuple[str, Node]:
    if node.type in ("keyword_argument", "pair", "argument", "jsx_attribute") and parts(node):
        *keyword, value = parts(node)
        return text(keyword[0]) if keyword else "", value
    return "", node


def _component(tag: Node) -> Invocation | None:
    if (named := tag.child_by_field_name("name")) is None or text(named).islower():
        return None
    arguments = []
    for attribute in tag.children_by_field_name("attribute"):
        keyword, value = _argument(attribute)
        if keyword or attribute.type != "jsx_attribute":
            arguments.append((keyword, bare(value)))
    receiver = base_of(named) if is_member(named.type) else None
    return Invocation(text(named).rpartition(".")[2], named.start_byte, receiver, arguments)


def string_text(node: Node) -> str | None:
    """Give a string without its quotes. Its holes and escapes stay as they are written."""
    if not is_string(node.type):
        return None
    pieces = parts(node) if node.type in ("concatenated_string", "chained_string") else [node]
    found = [_QUOTED.fullmatch(text(piece)) for piece in pieces]
    return "".join(each[2] for each in found if each) if all(found) else None
