"""What a JavaScript or TypeScript function takes, gives and throws."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from docshift.syntax.nodes import Scope, agreed, ancestors, field_text, parts, text
from docshift.syntax.symbols import Param, Symbol

_NO_VALUE = re.compile(r"(Promise<)?(void|never|undefined)>?|asserts .*")
_COMPARISONS = {"===", "!==", "==", "!=", "<", ">", "<=", ">=", "instanceof", "in"}
_BOOLEAN_CALLS = re.compile(r"Boolean|.*\.(test|some|every|has|includes|startsWith|endsWith)", re.S)
_PREDICATE = re.compile(r"(.*\.)?_?(is|has)[A-Z]\w*", re.S)
_STRING_CALLS = re.compile(r"String|.*\.(join|trim|toString|toLowerCase|toUpperCase)", re.S)
_EVIDENT_TYPES = {
    "true": "boolean",
    "false": "boolean",
    "number": "number",
    "string": "string",
    "template_string": "string",
    "array": "Array",
    "object": "Object",
    "regex": "RegExp",
    "arrow_function": "Function",
    "function_expression": "Function",
    "null": "null",
}


def read_facts(symbol: Symbol, scope: Scope, signature: Node) -> None:
    """Fill in a function's facts. `signature` is the scope's node or its first overload."""
    node = scope.node
    keywords = {child.type for child in node.children}
    symbol.params = _params(signature, "props" if symbol.name[:1].isupper() else "options")
    symbol.asynchronous = "async" in keywords
    symbol.yields = "*" in keywords
    symbol.return_type = _annotation(signature, "return_type")

    body = node.child_by_field_name("body")
    values = [body] if body and body.type != "statement_block" else scope["return"]
    values = [value for value in values if not value.is_extra]
    if symbol.yields or symbol.kind in ("constructor", "setter"):
        symbol.returns = False
    elif symbol.return_type:
        symbol.returns = not _NO_VALUE.fullmatch(symbol.return_type)
    else:
        symbol.returns = any(not re.match(r"undefined$|void\b", text(value)) for value in values)
    types = [_evident_type(value) for value in values]
    evident = agreed(found for found in types if found != "null")
    symbol.evident_return_type = evident + "|null" if evident and "null" in types else evident

    thrown = (_constructed(value) for value in scope["raise"] if _escapes(value, node))
    symbol.raises = tuple(dict.fromkeys(name for name in thrown if name))


def _params(function: Node, bundle: str) -> tuple[Param, ...]:
    lone = function.child_by_field_name("parameter")
    nodes = [lone] if lone else parts(function.child_by_field_name("parameters"))
    params = [param for node in nodes if (param := _param(node)).name != "this"]
    taken = {name for param in params for name in param.names}
    free = (name for name in _numbered(bundle) if name not in taken)
    return tuple(param if param.name else replace(param, name=next(free)) for param in params)


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}{number}" for number in range(2, 10_000))


def _param(node: Node) -> Param:
    if node.type == "pair_pattern" and (value := node.child_by_field_name("value")):
        return replace(_param(value), name=field_text(node, "key").strip("'\""))
    if node.type == "rest_pattern" and parts(node):
        return replace(_param(parts(node)[0]), prefix="...")
    if node.type == "object_pattern":
        keys = [key for child in parts(node) if not (key := _param(child)).prefix]
        return Param("", evident_type="Object", children=tuple(keys))
    if node.type == "array_pattern":
        return Param("", evident_type="Array")
    target = node.child_by_field_name("pattern") or node.child_by_field_name("left")
    if target is None:
        return Param(text(node))
    param = _param(target)
    default = node.child_by_field_name("value") or node.child_by_field_name("right")
    evident = _evident_type(default).removesuffix("null") if default else ""
    return replace(
        param,
        type=_annotation(node, "type"),
        default=" ".join(text(default).split()),
        optional=default is not None or node.type == "optional_parameter",
        evident_type=param.evident_type or evident,
    )


def _annotation(node: Node, name: str) -> str:
    written = re.sub(r"/\*.*?\*/|\s//[^\n]*", "", text(node.child_by_field_name(name)), flags=re.S)
    return " ".join(written.split()).lstrip(": ")


def _evident_type(value: Node | None, depth: int = 0) -> str:
    if value is None or depth > 50:
        return ""
    operator = field_text(value, "operator")
    if value.type == "parenthesized_expression" and parts(value):
        return _evident_type(parts(value)[-1], depth + 1)
    if operator == "!" or operator in _COMPARISONS:
        return "boolean"
    if operator in ("-", "*", "/", "%", "**"):
        return "number"
    if value.type == "ternary_expression" or operator in ("&&", "||", "??", "+"):
        sides = [_evident_type(side, depth + 1) for side in parts(value)[-2:]]
        if operator == "+" and "string" in sides:
            return "string"
        return "boolean" if operator == "&&" and sides[-1] == "boolean" else agreed(sides)
    if value.type == "call_expression":
        callee = field_text(value, "function")
        if _BOOLEAN_CALLS.fullmatch(callee) or _PREDICATE.fullmatch(callee):
            return "boolean"
        return "string" if _STRING_CALLS.fullmatch(callee) else ""
    return _EVIDENT_TYPES.get(value.type) or (
        _constructed(value) if value.type == "new_expression" else ""
    )


def _constructed(value: Node) -> str:
    name = field_text(value, "constructor") or field_text(value, "function")
    return name if re.fullmatch(r"([\w$]+\.)*[A-Z][\w$]*", name) else ""


def _escapes(thrown: Node, function: Node) -> bool:
    for ancestor, child in ancestors(thrown, function):
        handler = ancestor.child_by_field_name("handler")
        if handler and child == ancestor.child_by_field_name("body"):
            caught = re.escape(field_text(handler, "parameter"))
            if not caught or not re.search(rf"\bthrow {caught}\b", text(handler)):
                return False
    return True
