"""PHP's symbols and facts."""

from functools import lru_cache

import tree_sitter_php
from tree_sitter import Node

from docshift.syntax.declaration import declare
from docshift.syntax.features import DocSyntax, Results, Scoping, Wording
from docshift.syntax.language import Language
from docshift.syntax.languages import nullable
from docshift.syntax.leading_comments import Marker, opens_with
from docshift.syntax.lines import Lines
from docshift.syntax.nodes import Scope, child, field_text, parts, text, type_names
from docshift.syntax.raises import read_raises
from docshift.syntax.signature import Signature
from docshift.syntax.symbols import Param, Symbol

_MARKER = Marker(
    doc=r"/\*\*(?![*/])",
    directive=opens_with(r"@?phpcs:ignore\b|@codingStandardsIgnoreLine\b|@phpstan-ignore(?![\w-])"),
)
# Those that Pygments lacks, or reads as keywords.
_BUILTINS = """
$this $GLOBALS $_COOKIE $_ENV $_FILES $_GET $_POST $_SERVER $_SESSION array array_is_list
array_key_first array_key_last die echo empty eval exit get_debug_type isset list parent print self
static str_contains str_ends_with str_starts_with virtual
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
    calls_parent = f"parent::{name}(" in text(node)
    symbol.overrides = calls_parent or "Override" in field_text(node, "attributes")
    symbol.params = tuple(map(_param, parts(node.child_by_field_name("parameters"))))
    symbol.return_type = field_text(node, "return_type")
    symbol.yields = bool(scope["yield"])
    has_value = symbol.return_type not in ("void", "never") and (
        symbol.return_type or scope["return"]
    )
    symbol.returns = bool(has_value) and not symbol.yields
    read_raises(symbol, scope, _raised, _caught)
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
        prefix="..." if node.type == "variadic_parameter" else "",
    )


def _raised(value: Node) -> list[str]:
    made = value.type in ("object_creation_expression", "scoped_call_expression")
    return [text(parts(value)[0] if made else value)]


def _caught(clause: Node) -> tuple[list[str], str]:
    types = parts(clause.child_by_field_name("type"))
    return [text(each) for each in types], field_text(clause, "name")


@lru_cache(maxsize=4096)
def _is_builtin(name: str) -> bool:
    """Pygments' lexer knows the functions of PHP and its extensions. It is slow to import."""
    from pygments.lexers.php import PhpLexer
    from pygments.token import Name

    tokens = PhpLexer(startinline=True, disabledmodules=[]).get_tokens_unprocessed(name)
    return name in _BUILTINS.split() or list(tokens) == [(0, Name.Builtin, name)]


class _Signature(Signature):
    def takes_unnamed_arguments(self, documented: set[str]) -> bool:
        return super().takes_unnamed_arguments(documented) or self._code_matches(rb"func_get_arg")

    def omissible_params(self) -> set[str]:
        """A doc lists a typed parameter only to add to its type."""
        typed = {param.name for param in self.symbol.params if param.type}
        return super().omissible_params() | typed


PHP = Language(
    name="php",
    family="php",
    suffixes=(".php",),
    editor_ids=("php",),
    styles=("phpdoc",),
    load_grammar=tree_sitter_php.language_php,
    queries=("php.scm",),
    read_symbol=_read_symbol,
    signature=_Signature,
    docs=DocSyntax(names_are_marked=True, refines_declared_types=True),
    results=Results(ends_with_none=True, is_nullable=nullable.in_php),
    wording=Wording(falsy=("null", "zero", "string", "collection")),
    scoping=Scoping(_is_builtin, assignment_declares=True, folder_in_scope=True),
)
