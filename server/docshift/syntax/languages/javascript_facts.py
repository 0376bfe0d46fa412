"""What a JavaScript or TypeScript function takes, returns and throws."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from docshift.syntax.languages.javascript_types import constructed, evident_type, returned_type
from docshift.syntax.nodes import Scope, field_text, parts, text
from docshift.syntax.raises import read_raises
from docshift.syntax.signature import Signature
from docshift.syntax.symbols import Param, Symbol

_NO_VALUE = re.compile(r"(Promise<)?(void|never|undefined)>?|asserts .*")


class ScriptSignature(Signature):
    methods_may_drop_params = True

    def takes_unnamed_arguments(self, documented: set[str]) -> bool:
        if super().takes_unnamed_arguments(documented):
            return True
        if any(param.children for param in self.symbol.params):
            return "..." in self.source  # as in `{ size, ...rest }`
        return self._code_matches(rb"\barguments\b")

    def is_pattern(self, param: Param) -> bool:
        """An array pattern has no keys, but its invented name is not in the source."""
        return super().is_pattern(param) or (bool(self.source) and param.name not in self.source)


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
    symbol.evident_return_type = returned_type(values, scope, symbol.owner)

    read_raises(symbol, scope, _raised, lambda clause: ([], field_text(clause, "parameter")))


def _params(function: Node, pattern_name: str) -> tuple[Param, ...]:
    lone = function.child_by_field_name("parameter")
    nodes = [lone] if lone else parts(function.child_by_field_name("parameters"))
    params = [param for node in nodes if (param := _param(node)).name != "this"]
    taken = {name for param in params for name in param.names}
    free = (name for name in _numbered(pattern_name) if name not in taken)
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
    evident = evident_type(default).removesuffix("null") if default else ""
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


def _raised(value: Node) -> list[str]:
    return [constructed(value) or text(value)]
