"""Java's symbols and facts."""

import re

import tree_sitter_java
from tree_sitter import Node

from docshift.syntax.declaration import declare
from docshift.syntax.features import Results, Scoping, one_of
from docshift.syntax.language import Language
from docshift.syntax.languages import nullable
from docshift.syntax.leading_comments import Marker
from docshift.syntax.lines import Lines
from docshift.syntax.nodes import Scope, child, field_text, parts, text, type_names
from docshift.syntax.raises import read_raises
from docshift.syntax.signature import Signature
from docshift.syntax.symbols import Param, Symbol

_MARKER = Marker(doc=r"/\*\*(?![*/])|///(?!/)", directive=r"//\s*(noinspection|.*next.?line)")
# Without the class hierarchy, any handler may be a supertype's. Javadoc rejects a wrong @throws.
_ANY = re.compile(".*")
_BUILTINS = """
ArithmeticException AssertionError Boolean Byte CharSequence Character Class ClassCastException
Comparable Double Enum Error Exception Float IllegalArgumentException IllegalStateException
IndexOutOfBoundsException Integer InterruptedException Iterable Long Math NullPointerException
Number NumberFormatException Object Override Runnable RuntimeException Short String StringBuffer
StringBuilder System Thread Throwable UnsupportedOperationException Void equals getClass hashCode
java javax toString var
"""


def _read_symbol(scope: Scope, lines: Lines) -> Symbol | None:
    node = scope.node
    if not (name := field_text(node, "name")):
        return None
    callable_ = node.type in ("method_declaration", "annotation_type_element_declaration")
    kind = "constructor" if "constructor" in node.type else "function" if callable_ else "class"
    symbol = declare(scope, lines, _MARKER, name, kind)
    modifiers = child(node, "modifiers")
    words = {text(each) for each in modifiers.children} if modifiers else set()
    in_interface = node.parent and node.parent.type in ("interface_body", "annotation_type_body")
    symbol.private = "private" in words or not (in_interface or words & {"public", "protected"})
    symbol.overrides = "@Override" in words
    symbol.params = tuple(filter(None, map(_param, parts(node.child_by_field_name("parameters")))))
    if node.type == "compact_constructor_declaration" and scope.outer and scope.outer.symbol:
        symbol.params = scope.outer.symbol.params
    generics = parts(node.child_by_field_name("type_parameters"))
    symbol.type_params = tuple(text(child(each, "type_identifier")) for each in generics)
    if kind == "class":
        symbol.bases = type_names(node, "superclass", "super_interfaces", "extends_interfaces")
        return symbol
    symbol.return_type = field_text(node, "type")
    symbol.returns = symbol.return_type not in ("", "void")
    declared = [text(each) for each in parts(child(node, "throws"))]
    read_raises(symbol, scope, _raised, _caught, _ANY)
    # Rethrowing what was caught as `Exception` throws only what the `try` block could.
    precise = (each for each in symbol.raises if each not in ("Exception", "Throwable"))
    symbol.raises = tuple(dict.fromkeys([*declared, *precise]))
    return symbol


def _param(node: Node) -> Param | None:
    if declarator := child(node, "variable_declarator"):
        return Param(field_text(declarator, "name"), prefix="...")
    name = field_text(node, "name")  # A receiver parameter has none.
    return Param(name, field_text(node, "type")) if name else None


def _raised(value: Node) -> list[str]:
    return [field_text(value, "type") or text(value).removesuffix("::new")]


def _caught(clause: Node) -> tuple[list[str], str]:
    parameter = child(clause, "catch_formal_parameter") or clause
    types = parts(child(parameter, "catch_type"))
    return [text(each) for each in types], field_text(parameter, "name")


class _Signature(Signature):
    def takes_unnamed_arguments(self, documented: set[str]) -> bool:
        return False  # Javadoc rejects an entry for one of the variable arguments.

    def omissible_params(self) -> set[str]:
        if self.symbol.node.type == "compact_constructor_declaration":
            return set(self.symbol.param_names)  # The record's doc has them.
        return super().omissible_params()


JAVA = Language(
    name="java",
    family="java",
    suffixes=(".java",),
    editor_ids=("java",),
    styles=("javadoc",),
    load_grammar=tree_sitter_java.language,
    queries=("java.scm",),
    read_symbol=_read_symbol,
    signature=_Signature,
    results=Results(is_nullable=nullable.in_java),
    scoping=Scoping(one_of(_BUILTINS), members_in_scope=True, folder_in_scope=True),
)
