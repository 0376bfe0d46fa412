"""The symbols of JavaScript and TypeScript: what names a function, and where its doc goes."""

import re
from dataclasses import replace

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Node

from docshift.syntax.features import DocSyntax, Ecosystem, Results, Scoping, Wording, one_of
from docshift.syntax.language import Language
from docshift.syntax.languages import nullable
from docshift.syntax.languages.javascript_facts import ScriptSignature, read_facts
from docshift.syntax.languages.javascript_types import type_from_use
from docshift.syntax.languages.typescript_gaps import avoid_grammar_gaps
from docshift.syntax.leading_comments import Marker, doc_above, opens_with, placement_above
from docshift.syntax.lines import Lines
from docshift.syntax.modules import module_symbol
from docshift.syntax.nodes import Scope, comment, field_text, parts, text, type_names
from docshift.syntax.symbols import Comment, Symbol

_MARKER = Marker(
    doc=r"/\*\*(?![*/])",
    directive=opens_with(
        r"@ts-(ignore|expect-error)\b|\w[\w-]*-ignore(?![\w-])|[\w:]+ ignore (next|if|else)\b"
        r"|[@#]__[A-Z_]+__|\$Flow|Stryker disable next-line\b"
    ),
)
_DOCS = DocSyntax(
    class_lists_params=True,
    file_tags=("@file", "@fileoverview", "@packageDocumentation", "@module"),
)
_BUILTINS = """
Array ArrayBuffer BigInt Boolean Buffer Date Error Function Infinity Intl JSON Map Math NaN Number
Object Promise Proxy RangeError Reflect RegExp Set String Symbol SyntaxError TypeError URL
URLSearchParams Uint8Array WeakMap WeakSet arguments clearInterval clearTimeout console
decodeURIComponent document encodeURIComponent fetch globalThis isFinite isNaN parseFloat parseInt
process setInterval setTimeout structuredClone window
"""
_CLASSES = ("class", "class_declaration", "abstract_class_declaration", "interface_declaration")
_EXPRESSIONS = ("function_expression", "generator_function", "arrow_function", "class")
_CASTS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_COMPONENT_WRAPPER = re.compile(r"(React\.)?(memo|forwardRef|useCallback)")
_STATEMENT_WRAPPERS = ("export_statement", "ambient_declaration")
# The field that names the function in each node that can hold one.
_NAME_FIELDS = {
    "variable_declarator": "name",
    "assignment_expression": "left",
    "pair": "key",
    "field_definition": "property",
    "public_field_definition": "name",
}


def _read_symbol(scope: Scope, lines: Lines) -> Symbol | None:
    node = scope.node
    holder = _holder(node)
    if holder is None or (anchor := _anchor(holder)) is None:
        return None
    owner, name = _owner_and_name(holder, node)
    overloads = _overloads(anchor, name) if holder == node else [anchor]
    if not name or not overloads:
        return None

    outer = scope.outer.symbol if scope.outer else None
    container = holder.parent.type if holder.parent else ""
    in_class = container in ("class_body", "interface_body")
    if container == "object":
        owner = _object_name(holder)
    elif outer and (in_class or owner == "this"):
        owner = outer.name
    words = {text(child) for child in holder.children if child.end_byte - child.start_byte < 10}
    words.discard(name)
    first = _with_decorators(overloads[0])
    root = scope.file.node
    starts = (node.start_byte for each in overloads for node in (_with_decorators(each), each))
    docs = (doc_above(start, root, lines, _MARKER) for start in dict.fromkeys(starts))
    doc = next(filter(None, docs), None) or _doc_inside(anchor, holder, lines)
    signature = node if len(overloads) == 1 else _declaration(overloads[0])
    named = signature.child_by_field_name("name") if holder == node else holder
    symbol = Symbol(
        name=name,
        kind=_kind(scope, holder, name, owner, words),
        start=first.start_byte,
        end=anchor.end_byte,
        line=lines.line_at((named or node).start_byte) + 1,
        placement=placement_above(first.start_byte, doc, root, lines, _MARKER),
        doc=doc,
        owner=owner,
        overrides="override" in words or f"super.{name}(" in text(node),
        broken=any(c.has_error for c in holder.children if c.end_byte <= node.start_byte),
    )
    symbol.broken |= root.has_error and _may_be_misread(node, first, lines)
    symbol.private = name.startswith(("_", "#")) or "private" in words
    if symbol.kind in ("function", "class") and not owner:
        symbol.private |= _unexported(name, anchor, scope.file)
    if node.type in _CLASSES:
        symbol.bases = type_names(node, "class_heritage", "extends_type_clause")
    else:
        read_facts(symbol, scope, signature)
    return symbol


def _read_module(root: Node, lines: Lines) -> Symbol | None:
    """A file's doc is a comment at its top with a tag such as `@file`."""
    code = next((n for n in root.children if n.type not in ("comment", "hash_bang_line")), None)
    if code is None:
        return None
    above = [node for node in root.children if node.end_byte <= code.start_byte]
    tagged = (n for n in above if text(n).startswith("/**") and _DOCS.file_tag_in(text(n)))
    doc = next((comment(*node.byte_range, lines) for node in tagged), None)
    at = lines.start(1) if above and above[0].type == "hash_bang_line" else 0
    return module_symbol(root, lines, doc, at, "\n\n")


def _may_be_misread(node: Node, first: Node, lines: Lines) -> bool:
    """After an error, a call can pass for a signature, and a statement's end for a statement."""
    untyped = node.type == "method_signature" and not node.child_by_field_name("return_type")
    in_error = first.parent is not None and first.parent.is_error
    return untyped or (in_error and bool(lines.before(first.start_byte).strip()))


def _holder(node: Node) -> Node | None:
    """Find the node that gives a function its name: itself, or what it is assigned to."""
    if node.type not in _EXPRESSIONS:
        return node
    holder = _past_wrappers(node)
    if holder is None or holder.type not in (*_NAME_FIELDS, "export_statement"):
        return None
    return holder


def _past_wrappers(value: Node) -> Node | None:
    """Give a value's parent, skipping brackets, casts and wrappers such as `React.memo`."""
    parent = value.parent
    while parent is not None:
        call = parent.parent if parent.type == "arguments" and parts(parent)[0] == value else None
        if call and _COMPONENT_WRAPPER.fullmatch(field_text(call, "function")):
            parent = call
        elif parent.type not in _CASTS:
            break
        value, parent = parent, parent.parent
    return parent


def _anchor(holder: Node) -> Node | None:
    """Find the statement or member that a doc goes above."""
    node = holder
    while node.type == "assignment_expression" and node.parent is not None:
        node = node.parent
        if node.type not in (*_NAME_FIELDS, "expression_statement"):
            return None
    if node.type == "variable_declarator" and node.parent and parts(node.parent)[0] == node:
        node = node.parent
    while node.parent and node.parent.type in _STATEMENT_WRAPPERS:
        node = node.parent
    return node


def _owner_and_name(holder: Node, node: Node) -> tuple[str, str]:
    own_name = field_text(node, "name")
    if holder.type == "export_statement":
        return "", own_name or "default"
    name = field_text(holder, _NAME_FIELDS.get(holder.type, "name")).strip("'\"")
    if holder.type != "assignment_expression":
        return "", name
    if name in ("module.exports", "exports"):
        return "", own_name or "default"
    target = re.sub(r"\[['\"]([\w$-]+)['\"]\]", r".\1", name)
    owner, _, name = target.rpartition(".")
    if target.endswith("]"):  # A computed key is its name, as in a class.
        if own_name:
            return "", own_name
        owner, name = target[: target.index("[")], target[target.index("[") :]
    return re.sub(r"^(module\.)?exports\.?|\.prototype$", "", owner), name


def _object_name(member: Node) -> str:
    holder = _past_wrappers(member.parent) if member.parent else None
    if holder is None or holder.type not in _NAME_FIELDS:
        return ""
    owner, name = _owner_and_name(holder, holder)
    return owner if name in ("prototype", "default") else name


def _kind(scope: Scope, holder: Node, name: str, owner: str, words: set[str]) -> str:
    container = holder.parent
    top_level = scope.outer is scope.file
    if container and container.type in ("class_body", "interface_body"):
        if not scope.outer or not scope.outer.symbol or scope.outer.symbol.kind == "nested":
            return "nested"
        if name == "constructor":
            return "constructor"
        return "property" if "get" in words else "setter" if "set" in words else "method"
    if container and container.type in ("object", "object_type"):
        home = _past_wrappers(container)
        homes = ("variable_declarator", "assignment_expression", "export_statement")
        return "member" if top_level and home and home.type in homes else "callback"
    if not top_level and not _in_module_wrapper(scope):
        return "callback" if owner else "nested"
    return "class" if scope.node.type in _CLASSES else "method" if owner else "function"


def _in_module_wrapper(scope: Scope) -> bool:
    """Whether only an immediately invoked function stands between a scope and its file."""
    outer = scope.outer
    if outer is None or outer.outer is not scope.file:
        return False
    call = _past_wrappers(outer.node)
    return call is not None and call.type == "call_expression"


def _declaration(anchor: Node) -> Node:
    while anchor.type in _STATEMENT_WRAPPERS and parts(anchor):
        anchor = parts(anchor)[-1]
    return anchor


def _overloads(anchor: Node, name: str) -> list[Node]:
    """List the signatures that end with this one, or nothing if more follow."""

    def neighbour(node: Node, direction: str) -> Node | None:
        other: Node | None = getattr(node, direction)
        while other is not None and other.type in ("comment", "decorator"):
            other = getattr(other, direction)
        return other if other and field_text(_declaration(other), "name") == name else None

    def bodiless(node: Node) -> bool:
        declaration = _declaration(node)
        accessor = any(child.type in ("get", "set") for child in declaration.children)
        return declaration.type.endswith("_signature") and not accessor

    if bodiless(anchor) and neighbour(anchor, "next_named_sibling"):
        return []
    group = [anchor]
    while (earlier := neighbour(group[-1], "prev_named_sibling")) and bodiless(earlier):
        group.append(earlier)
    return group[::-1]


def _with_decorators(anchor: Node) -> Node:
    first, previous = anchor, anchor.prev_named_sibling
    while previous is not None and previous.type in ("decorator", "comment"):
        if previous.type == "decorator":
            first = previous
        previous = previous.prev_named_sibling
    return first


def _doc_inside(anchor: Node, holder: Node, lines: Lines) -> Comment | None:
    """Find a doc written after a decorator or `export`, or above the first declarator."""
    limit = (holder.child_by_field_name("name") or holder).start_byte
    comments = (c for c in anchor.children if c.type == "comment" and c.end_byte <= limit)
    docs = (comment(*c.byte_range, lines) for c in comments if text(c).startswith("/**"))
    return next(docs, None)


def _unexported(name: str, anchor: Node, file: Scope) -> bool:
    if not file["exports"] or anchor.type in (*_STATEMENT_WRAPPERS, "expression_statement"):
        return False
    return name not in file.texts("exported")


def _is_html_tag(name: Node) -> bool:
    return name.parent is not None and name.parent.type.startswith("jsx_") and text(name).islower()


JAVASCRIPT = Language(
    name="javascript",
    family="javascript",
    suffixes=(".js", ".jsx", ".mjs", ".cjs"),
    editor_ids=("javascript", "javascriptreact"),
    styles=("jsdoc", "tsdoc"),
    load_grammar=tree_sitter_javascript.language,
    queries=("javascript.scm",),
    read_symbol=_read_symbol,
    read_module=_read_module,
    type_from_use=type_from_use,
    signature=ScriptSignature,
    docs=_DOCS,
    results=Results(
        documents_yields=True,
        async_wrapper="Promise",
        capitalized_constructors=True,
        ends_with_none=True,
        is_nullable=nullable.in_typescript,
    ),
    wording=Wording(no_value="undefined", falsy=("null", "zero", "string")),
    scoping=Scoping(
        one_of(_BUILTINS),
        is_markup=_is_html_tag,
        shorthand_keys=("shorthand_property_identifier",),
    ),
    ecosystem=Ecosystem(linters=("prettier", "eslint"), package_manager="npm"),
)
TYPESCRIPT = replace(
    JAVASCRIPT,
    name="typescript",
    suffixes=(".ts", ".mts", ".cts"),
    editor_ids=("typescript",),
    styles=("tsdoc", "jsdoc"),
    load_grammar=tree_sitter_typescript.language_typescript,
    queries=("javascript.scm", "typescript.scm"),
    avoid_grammar_gaps=avoid_grammar_gaps,
    ecosystem=Ecosystem(linters=("prettier", "eslint", "tsdoc"), package_manager="npm"),
)
TSX = replace(
    TYPESCRIPT,
    suffixes=(".tsx",),
    editor_ids=("typescriptreact",),
    load_grammar=tree_sitter_typescript.language_tsx,
)
