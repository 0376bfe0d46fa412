"""C#'s symbols and facts."""

import re
from collections.abc import Iterator
from dataclasses import replace

import tree_sitter_c_sharp
from tree_sitter import Node

from docshift.syntax.declaration import declare
from docshift.syntax.features import DocSyntax, Results, Scoping, one_of
from docshift.syntax.language import Language
from docshift.syntax.languages import nullable
from docshift.syntax.leading_comments import Marker, opens_with
from docshift.syntax.lines import Lines
from docshift.syntax.nodes import Scope, child, field_text, parts, text, type_names
from docshift.syntax.raises import read_raises
from docshift.syntax.signature import Signature
from docshift.syntax.symbols import Param, Symbol

_MARKER = Marker(
    doc=r"///(?!/)|/\*\*(?![*/])",
    directive=opens_with(r"(ReSharper|Stryker) disable once\b"),
    skipped_line=r"\s*#\s*(if|else|elif|endif|pragma|nullable)\b",
)
_KINDS = {
    "method": "function",
    "delegate": "function",
    "constructor": "constructor",
    "property": "property",
    "indexer": "property",
    "operator": "special",
    "conversion_operator": "special",
}
_NO_VALUE = re.compile(r"|void|([\w.]+\.)?(Value)?Task")
# From the namespaces that new projects import by default.
_BUILTINS = """
Action ArgumentException ArgumentNullException ArgumentOutOfRangeException Array BitConverter
Console Convert DateTime Dictionary Directory Enum Enumerable Environment Equals Exception File
FormatException Func GetHashCode GetType Guid HashSet IEnumerable IList InvalidOperationException
KeyValuePair List Math NotSupportedException Path Queue Random ReferenceEquals Stack Stream String
StringComparison System Task TimeSpan ToString Tuple Type Uri _ nameof value
"""


def _read_symbol(scope: Scope, lines: Lines) -> Symbol | None:
    node = scope.node
    if not node.type.endswith("_declaration"):
        return None  # A local function cannot have a doc comment.
    form = node.type.removesuffix("_declaration")
    operator = field_text(node, "operator") or field_text(node, "type")
    name = field_text(node, "name") or ("this[]" if form == "indexer" else f"operator {operator}")
    symbol = declare(scope, lines, _MARKER, name, _KINDS.get(form, "class"))
    if not symbol.doc and (opening := _conditional_attributes(node)):
        at = lines.start(lines.line_at(opening.start_byte))
        symbol.placement = replace(symbol.placement, start=at, end=at)
    words = {text(each) for each in node.children if each.type == "modifier"}
    in_interface = scope.outer and scope.outer.node.type == "interface_declaration"
    symbol.private = "private" in words or not (in_interface or words & {"public", "protected"})
    symbol.overrides = "override" in words
    symbol.params = tuple(_params(child(node, "parameter_list", "bracketed_parameter_list")))
    generics = parts(child(node, "type_parameter_list"))
    symbol.type_params = tuple(field_text(each, "name") for each in generics)
    symbol.bases = type_names(node, "base_list")
    if form not in ("property", "constructor"):
        symbol.return_type = field_text(node, "returns") or field_text(node, "type")
    symbol.yields = bool(scope["yield"])
    symbol.returns = not symbol.yields and not _NO_VALUE.fullmatch(symbol.return_type)
    read_raises(symbol, scope, _raised, _caught)
    return symbol


def _conditional_attributes(node: Node) -> Node | None:
    """Find an `#if` that ends among a member's attributes. Other builds would lack a doc in it."""
    kinds, opening = [each.type for each in node.children], None
    for _ in range(kinds.count("preproc_endif") - kinds.count("preproc_if")):
        if (above := (opening or node).prev_sibling) and above.type == "preproc_if":
            opening = above
    return opening


def _params(parameters: Node | None) -> Iterator[Param]:
    for node in parts(parameters):
        if node.type == "parameter":
            optional = child(node, "=") is not None
            yield Param(
                field_text(node, "name").lstrip("@"), field_text(node, "type"), "", optional
            )
    if parameters and (rest := field_text(parameters, "name")):  # `params` has no node of its own.
        yield Param(rest.lstrip("@"), field_text(parameters, "type"), prefix="...")


def _raised(node: Node) -> list[str]:
    return [next((field_text(value, "type") or text(value) for value in parts(node)), "")]


def _caught(clause: Node) -> tuple[list[str], str]:
    declared = child(clause, "catch_declaration")
    return ([field_text(declared, "type")], field_text(declared, "name")) if declared else ([], "")


class _Signature(Signature):
    def takes_unnamed_arguments(self, documented: set[str]) -> bool:
        return False  # The compiler warns of an entry for one of the `params` arguments.


C_SHARP = Language(
    name="c_sharp",
    family="c_sharp",
    suffixes=(".cs",),
    editor_ids=("csharp", "cs", "c-sharp"),
    styles=("xmldoc",),
    load_grammar=tree_sitter_c_sharp.language,
    queries=("c_sharp.scm",),
    read_symbol=_read_symbol,
    signature=_Signature,
    docs=DocSyntax(opening_marks=("///",), names_are_marked=True),
    results=Results(is_nullable=nullable.in_c_sharp),
    scoping=Scoping(one_of(_BUILTINS), members_in_scope=True, folder_in_scope=True),
)
