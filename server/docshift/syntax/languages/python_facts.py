"""What a Python function takes and what a class holds, with their types."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from docshift.syntax.nodes import field_text, parts, text
from docshift.syntax.signature import Signature
from docshift.syntax.symbols import Param, Symbol

_RECORD_MAKERS = {"dataclass", "define", "frozen"}
_RECORD_BASES = re.compile(r"(\w+\.)?(NamedTuple|TypedDict|BaseModel|Struct)")
_ASSIGNED = re.compile(r"(?m)^\s+self\.([^\W_]\w*)(?: *: *([^=\n]+?))? *= *([^=\s].*)")
_EVIDENT_TYPES = {
    "true": "bool",
    "false": "bool",
    "not_operator": "bool",
    "integer": "int",
    "float": "float",
    "string": "str",
    "list": "list",
    "list_comprehension": "list",
    "dictionary": "dict",
    "dictionary_comprehension": "dict",
    "set": "set",
    "set_comprehension": "set",
    "tuple": "tuple",
    "expression_list": "tuple",
}


class PythonSignature(Signature):
    def takes_unnamed_arguments(self, documented: set[str]) -> bool:
        """A record such as a dataclass also takes the fields that it inherits."""
        symbol = self.symbol
        inherits_fields = symbol.record and not all(map(_RECORD_BASES.fullmatch, symbol.bases))
        return inherits_fields or super().takes_unnamed_arguments(documented)


def read_params(function: Node) -> Iterator[Param]:
    for node in parts(function.child_by_field_name("parameters")):
        if node.type in ("keyword_separator", "positional_separator"):
            continue
        target = parts(node)[0] if node.type.endswith("parameter") else node
        written = text(target)
        name = written.lstrip("* \t\r\n")
        default = node.child_by_field_name("value")
        yield Param(
            name=name,
            type=annotation(node, "type"),
            default=field_text(node, "value") if default else "",
            optional=default is not None,
            prefix=written.removesuffix(name).strip(),
            evident_type=evident_type(default) if default else "",
        )


def annotation(node: Node, name: str) -> str:
    return _plain_type(text(node.child_by_field_name(name)))


@lru_cache(1024)  # A file repeats a few types many times.
def _plain_type(source: str) -> str:
    written = re.sub(r"\s+#.*", "", source)
    flat = re.sub(r"(?<=[\[(]) |,? (?=[\])])", "", " ".join(written.split()))
    return flat if "Literal" in flat else flat.replace('"', "").replace("'", "")


def evident_type(value: Node) -> str:
    if value.type == "string" and "b" in text(value.children[0]).lower():
        return "bytes"
    if value.type == "comparison_operator" and value.children[1].type.startswith(
        ("is", "in", "not")
    ):
        return "bool"  # Other comparisons can be overloaded, as arrays do.
    return _EVIDENT_TYPES.get(value.type, "")


def read_fields(symbol: Symbol, statements: list[Node], decorators: set[str]) -> None:
    """Find a class's annotated fields, and what its constructor assigns."""
    fields, assigned = [], []
    for statement in statements:
        node = statement.named_child(0) if statement.type == "expression_statement" else None
        if node and node.type == "assignment" and (type_ := annotation(node, "type")):
            name, default = field_text(node, "left"), field_text(node, "right")
            if not name.startswith("_") and "ClassVar" not in type_:
                fields.append(Param(name, type_, default, bool(default)))
        elif (
            statement.type == "function_definition" and field_text(statement, "name") == "__init__"
        ):
            given = {param.name: param.type for param in read_params(statement)}
            found = _ASSIGNED.findall(text(statement))
            assigned = [
                Param(name, own or given.get(value.strip(), "")) for name, own, value in found
            ]
    named = {param.name: param for param in (*assigned, *fields)}
    symbol.attributes = tuple(
        named[p.name] for p in {p.name: p for p in fields + assigned}.values()
    )
    symbol.record = bool(decorators & _RECORD_MAKERS) or any(
        map(_RECORD_BASES.fullmatch, symbol.bases)
    )
    if symbol.record:
        symbol.params = tuple(field for field in fields if "init=False" not in field.default)
