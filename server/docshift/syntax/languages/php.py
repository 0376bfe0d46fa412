"""PHP's symbols and facts."""

import tree_sitter_php
from tree_sitter import Node

from docshift.syntax.declaration import declare
from docshift.syntax.language import Language
from docshift.syntax.leading_comments import Marker, opens_with
from docshift.syntax.lines import Lines
from docshift.syntax.nodes import Scope, child, field_text, parts, text, type_names
from docshift.syntax.raises import escaping
from docshift.syntax.symbols import Param, Symbol

_MARKER = Marker(
    doc=r"/\*\*(?![*/])",
    sticky=opens_with(r"@?phpcs:ignore\b|@codingStandardsIgnoreLine\b|@phpstan-ignore(?![\w-])"),
)
_BUILTINS = """
$this $GLOBALS $_COOKIE $_ENV $_FILES $_GET $_POST $_SERVER $_SESSION array_is_list array_key_first
array_key_last empty get_debug_type isset parent self static str_contains str_ends_with
str_starts_with
"""


def _read_symbol(scope: Scope, lines: Lines) -> Symbol | None:
    node = scope.node
    if not (name := field_text(node, "name")):
        return None
    symbol = declare(scope, lines, _MARKER, name, _kind(node, name))
    symbol.private = text(child(node, "visibility_modifier")).lower() == "private"
    if node.child_by_field_name("parameters") is None:
        symbol.bases = type_names(node, "base_clause", "class_interface_clause")
        return symbol
    symbol.overrides = "Override" in field_text(node, "attributes") or f"parent::{name}(" in text(
        node
    )
    symbol.params = tuple(map(_param, parts(node.child_by_field_name("parameters"))))
    symbol.return_type = field_text(node, "return_type")
    symbol.yields = bool(scope["yield"])
    gives = symbol.return_type not in ("void", "never") and (symbol.return_type or scope["return"])
    symbol.returns = bool(gives) and not symbol.yields
    symbol.raises = escaping(scope, _raised, _caught)
    return symbol


def _kind(node: Node, name: str) -> str:
    if node.child_by_field_name("parameters") is None:
        return "class"
    if name.lower() == "__construct":
        return "constructor"
    return "special" if name.startswith("__") else "function"


def _param(node: Node) -> Param:
    default = field_text(node, "default_value")
    return Param(
        field_text(node, "name").lstrip("&$ "),
        field_text(node, "type"),
        default,
        optional=bool(default),
        prefix="..." * (node.type == "variadic_parameter"),
    )


def _raised(value: Node) -> list[str]:
    made = value.type in ("object_creation_expression", "scoped_call_expression")
    return [text(parts(value)[0] if made else value)]


def _caught(clause: Node) -> tuple[list[str], str]:
    types = parts(clause.child_by_field_name("type"))
    return [text(each) for each in types], field_text(clause, "name")


def _builtins() -> list[str]:
    from pygments.lexers._php_builtins import MODULES  # type: ignore[import-untyped]

    return [*_BUILTINS.split(), *(name for names in MODULES.values() for name in names)]


PHP = Language(
    name="php",
    family="php",
    suffixes=(".php",),
    editor_ids=("php",),
    styles=("phpdoc",),
    load_grammar=tree_sitter_php.language_php,
    queries=("php.scm",),
    read_symbol=_read_symbol,
    builtins=_builtins,
    folder_in_scope=True,
)
