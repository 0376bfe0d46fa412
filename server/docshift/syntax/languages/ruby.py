"""Ruby's symbols and facts. A module counts as a class."""

import re

import tree_sitter_ruby
from tree_sitter import Node

from docshift.syntax.declaration import declare
from docshift.syntax.features import DocSyntax, Results, Scoping, Wording, one_of
from docshift.syntax.language import Language
from docshift.syntax.leading_comments import Marker
from docshift.syntax.lines import Lines
from docshift.syntax.nodes import Scope, common_value, field_text, parts, text
from docshift.syntax.raises import read_raises
from docshift.syntax.signature import Signature
from docshift.syntax.symbols import Param, Symbol

# Comments about the whole file. Ruby reads a key in any case and with `-` for `_`, and its value
# is one word, so "Encoding: the name of a charset" is prose.
_MAGIC = (
    r"!|(?>.*?-\*-).*-\*-|\s*(vim?|ex):\s*(set?\s|\w+=)"
    r"|(?i:\s*(frozen[-_]string[-_]literal|shareable[-_]constant[-_]value|rbs_inline"
    r"|warn[-_](indent|past[-_]scope))\s*:|\s{0,2}((file)?en)?coding\s*[:=]\s*[\w.-]+\s*$)"
    r"|\s*typed:\s*(ignore|false|true|strict|strong|__STDLIB_INTERNAL)\b"
)
# Comments about the next definition: RBS types, and Reek's and RuboCop's exemptions.
_ATTACHED = r"#(:(?!\w+:)|\s*@rbs\b|\s*:reek:|\s*rubocop:(disable|todo)-next\b)"
# Comments that switch a tool on or off from here on.
_SWITCH = (
    r"#\s*(:(nocov|nodoc|doc|stopdoc|startdoc|enddoc|not[-_]?new|markup):|steep:ignore\b"
    r"|(rubocop|standard|simplecov)\s*:\s*(disable|enable|todo|push|pop)\b)"
)
_MARKER = Marker(
    doc=rf"#(?!{_MAGIC})|=begin",
    directive=f"^{_ATTACHED}",
    allows_gap=False,
    annotation=f"{_ATTACHED}|{_SWITCH}",
    continuation=r"#(\s*$|\s\s|\|)",
)
_TYPES = ("class", "module")
_LITERALS = {
    "true": "Boolean",
    "false": "Boolean",
    "integer": "Integer",
    "float": "Float",
    "string": "String",
    "simple_symbol": "Symbol",
    "array": "Array",
    "hash": "Hash",
}
_BUILTINS = """
ArgumentError Array BasicObject Class Comparable Dir ENV Encoding Enumerable Enumerator Errno
Exception File Float Hash IO IndexError Integer Kernel KeyError Marshal Math Module Mutex NilClass
NoMethodError Numeric Object Proc Process Random Range Rational Regexp RuntimeError Set
StandardError String Struct Symbol Thread Time TypeError __method__ block_given? catch clone dup
enum_for fail format freeze frozen? hash inspect instance_of? is_a? it lambda loop new nil?
object_id p print proc public_send puts raise rand require respond_to? send sleep sprintf tap throw
to_enum to_s warn attr_accessor attr_reader attr_writer
"""


def _read_symbol(scope: Scope, lines: Lines) -> Symbol | None:
    node = scope.node
    if not (name := field_text(node, "name").rpartition("::")[2]):
        return None
    body = node.child_by_field_name("body")
    statements = parts(body) if body and body.type == "body_statement" else [body] if body else []
    call = node.parent.parent if node.parent and node.parent.type == "argument_list" else None
    symbol = declare(
        scope,
        lines,
        _MARKER,
        name,
        _kind(node, name, statements),
        _with_sorbet_signature(call or node),
    )
    symbol.private = _is_nodoc(symbol, lines) or _is_private(scope, call, name)
    if node.type in _TYPES:
        symbol.bases = tuple(map(text, parts(node.child_by_field_name("superclass"))))
        return symbol
    symbol.params = tuple(filter(None, map(_param, parts(node.child_by_field_name("parameters")))))
    symbol.overrides = bool(re.search(r"(?m)^[^#\n]*\bsuper\b", text(body)))
    symbol.yields = bool(scope["yield"])
    # The last expression is the result.
    symbol.returns = bool(statements) and symbol.kind not in ("constructor", "setter")
    results = [*statements[-1:], *(value for each in scope["return"] for value in parts(each))]
    evident = common_value(_LITERALS.get(result.type, "") for result in results)
    symbol.evident_return_type = "Boolean" if name.endswith("?") else evident
    read_raises(symbol, scope, _raised, _caught)
    return symbol


def _kind(node: Node, name: str, statements: list[Node]) -> str:
    if node.type in _TYPES:
        only_wraps = statements and all(statement.type in _TYPES for statement in statements)
        return "namespace" if only_wraps else "class"
    if name == "initialize":
        return "constructor"
    return "setter" if re.fullmatch(r"\w+=", name) else "function"


def _with_sorbet_signature(node: Node) -> Node:
    """Give a method's Sorbet signature, if it has one, since the doc goes above that."""
    previous = node.prev_named_sibling
    return previous if previous and field_text(previous, "method") == "sig" else node


def _is_nodoc(symbol: Symbol, lines: Lines) -> bool:
    """RDoc reads `:nodoc:` on the definition's line, or alone on the line above."""
    above = lines.text(symbol.line - 2) if symbol.line > 1 else b""
    return b":nodoc:" in lines.text(symbol.line - 1) or bool(re.match(rb"\s*#\s*:nodoc:", above))


def _is_private(scope: Scope, call: Node | None, name: str) -> bool:
    node, outer = scope.node, scope.outer or scope
    if call is not None:
        return field_text(call, "method").startswith("private")
    sections = [
        s for s in outer["section"] if s.parent == node.parent and s.end_byte < node.end_byte
    ]
    in_private = node.type == "method" and sections and text(sections[-1]) == "private"
    return bool(in_private) or f":{name}" in outer.texts("hidden")


def _param(node: Node) -> Param | None:
    name = text(node) if node.type == "identifier" else field_text(node, "name")
    default = node.child_by_field_name("value")
    if not name:
        return None
    return Param(
        name,
        default=field_text(node, "value"),
        optional=default is not None,
        evident_type=_LITERALS.get(default.type, "") if default else "",
    )


def _raised(node: Node) -> list[str]:
    arguments = parts(node.child_by_field_name("arguments"))
    if arguments and arguments[0].type == "string":
        return ["RuntimeError"]
    return [re.split(r"\.new\b", text(arguments[0]))[0] if arguments else ""]


def _caught(clause: Node) -> tuple[list[str], str]:
    types = parts(clause.child_by_field_name("exceptions"))
    return [text(each) for each in types], field_text(clause, "variable").removeprefix("=>").strip()


def _encoding(data: bytes) -> str:
    declared = re.match(rb"(?:#!.*\n)?#.*coding *[:=] *(?!(?i:binary|ascii-8bit))([\w-]+)", data)
    return declared[1].decode() if declared else "utf-8"


class _Signature(Signature):
    def takes_unnamed_arguments(self, documented: set[str]) -> bool:
        return bool(re.search(r"(^|[(,])\s*(\*|\.\.\.)", self.source))

    def uses_unnamed_block(self) -> bool:
        return self._code_matches(rb"\b(yield|block_given|super)\b|&\s*\)")

    def omissible_params(self) -> set[str]:
        """A block is documented with `@yield`."""
        return super().omissible_params() | set(re.findall(r"&(\w+)", self.source))


RUBY = Language(
    name="ruby",
    family="ruby",
    suffixes=(".rb", ".rake"),
    editor_ids=("ruby",),
    styles=("yard", "rdoc"),
    load_grammar=tree_sitter_ruby.language,
    queries=("ruby.scm",),
    read_symbol=_read_symbol,
    encoding=_encoding,
    line_comment="#",
    signature=_Signature,
    docs=DocSyntax(opening_marks=("#",)),
    results=Results(implicit_return=True, yield_calls_block=True, ends_with_none=True),
    wording=Wording("nil", "raise", literals=("array", "hash"), falsy=("null",)),
    scoping=Scoping(
        one_of(_BUILTINS),
        members_in_scope=True,
        assignment_declares=True,
        folder_in_scope=True,
        shared_scopes=("module",),
        bound_name=lambda written: written.lstrip(":"),
    ),
)
