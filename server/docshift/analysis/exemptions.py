"""When an entry without a parameter, or a parameter without an entry, is not a mistake."""

import re

from tree_sitter import Node

from docshift.analysis.name_pattern import WHOLE_WORD, NamePattern
from docshift.comments.doc import Entry
from docshift.syntax.nodes import text
from docshift.syntax.signature import Signature
from docshift.syntax.symbols import Param, Symbol

_BLOCK = re.compile(r"(?i)\b(block|blk|proc)\b")
_QUOTED = NamePattern(r'`NAME`|"NAME" ?/>')
_ENTRY = NamePattern(
    r"^[ \t*`\\-]*(\w+[,/] ?)*NAME`*([,/] ?\w+)*\s*[:(]"  # under a heading
    r"|:(?!type)\w+ ([^:\n]* )?NAME:"  # as a field
    r"|@(?!param\s|return|throw)[\w-]+ +([{\[].*[}\]] +)?\[?NAME\b"  # after a tag
)


def other_valid_names(signature: Signature, entries: list[Entry]) -> set[str]:
    """Name what else entries may describe: a field, an inner function's parameter, or a block."""
    symbol = signature.symbol
    names = {field.name for field in symbol.attributes} if symbol.record else _inner_params(symbol)
    if signature.uses_unnamed_block():
        names |= {entry.name for entry in entries if _BLOCK.search(f"{entry.name} {entry.type}")}
    return names


def allowed_extra_names(
    signature: Signature, extra: list[str], doc_text: str, is_stub: bool
) -> set[str]:
    """Give the names that a doc may list although the signature lacks them."""
    symbol = signature.symbol
    in_hierarchy = is_stub or symbol.overrides or "@abstract" in doc_text
    if signature.methods_may_drop_params and symbol.kind != "function" and in_hierarchy:
        return set(extra)
    if symbol.wrapped or symbol.function.wrapped:
        return set(extra)
    comments = " ".join(re.findall(r"(?s)/\*.*?\*/", signature.source))  # as in `(a, /* b */)`
    return {*re.findall(r"[\w$]+", comments), *(each.name for each in symbol.attributes)}


def returns_a_function(symbol: Symbol) -> bool:
    body = symbol.node.child_by_field_name("body")
    if body is None or symbol.kind == "class":
        return False
    returned = rb"(?m)^\s*(async )?def |return (async )?(function|lambda|fn\b|(\(.*|\w+ ?)=>)"
    return bool(_parameter_list(body) or re.search(returned, body.text or b""))


def is_mentioned(param: Param, doc_text: str) -> bool:
    """Whether a doc describes a parameter outside its list of them, if only in its prose."""
    mention = WHOLE_WORD if param.prefix else _QUOTED
    return mention.occurs(param.name, doc_text) or has_entry_elsewhere(param, doc_text)


def has_entry_elsewhere(param: Param, doc_text: str) -> bool:
    """Whether a parameter has an entry under another heading or tag, such as `@option`."""
    return _ENTRY.occurs(param.name, doc_text)


def _inner_params(symbol: Symbol) -> set[str]:
    """Name the parameters of the functions inside a function that returns one."""
    names, pending = set(), [symbol.node] if returns_a_function(symbol) else []
    while pending:
        children = pending.pop().named_children
        pending += children
        for inner in filter(None, map(_parameter_list, children)):
            names |= set(re.findall(r"[\w$]+", text(inner)))
    return names


def _parameter_list(node: Node) -> Node | None:
    return node.child_by_field_name("parameters") or node.child_by_field_name("parameter")
