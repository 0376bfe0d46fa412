"""Whether two versions of a function differ only in the names of their parameters."""

import re
from collections.abc import Iterator

from tree_sitter import Node, QueryCursor

from docshift.syntax.language import Language
from docshift.syntax.nodes import text
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol

_FORMATTING = re.compile(rb"\s+|,(?=\s*[)\]}])")


def renamed_params(old: Symbol, new: Symbol, language: Language) -> dict[str, str]:
    """Map old names to new ones. The map is empty if anything else changed, even a type.

    Only variables are renamed. `wait(seconds=seconds)` and `wait(minutes=minutes)` are different
    code, and so are `self.width = width` and `self.height = height`.
    """
    if len(old.param_names) != len(new.param_names):
        return {}
    renames = {a: b for a, b in zip(old.param_names, new.param_names, strict=True) if a != b}
    before = _variables(old.node, language)
    if not renames or not set(renames.values()).isdisjoint(before.values()):
        return {}  # A new name meant something else before.
    after = _variables(new.node, language)
    same = _normalized_code(old, before, renames, language) == _normalized_code(
        new, after, {}, language
    )
    return renames if same else {}


def calls_unchanged(old: Parsed, new: Parsed, function: str, renames: dict[str, str]) -> bool:
    """Whether a file still calls a function with some arguments that it passed before.

    A function that only forwards a parameter has the same code whatever the parameter means. If
    every call changed along with the name, its meaning may have changed too.
    """
    keyword = re.compile(r"(?<=[(,])\w+(?=[=:])")
    before = {keyword.sub(lambda m: renames.get(m[0], m[0]), a) for a in _arguments(old, function)}
    after = set(_arguments(new, function))
    return not (before and after) or not before.isdisjoint(after)


def _arguments(parsed: Parsed, function: str) -> Iterator[str]:
    for call in re.finditer(rb"\b%s\(" % re.escape(function.encode()), parsed.data):
        bracket = parsed.root.descendant_for_byte_range(call.end() - 1, call.end())
        if bracket and bracket.parent and "argument" in bracket.parent.type:
            yield _FORMATTING.sub(b"", bracket.parent.text or b"").decode(errors="replace")


def _variables(function: Node, language: Language) -> dict[Node, str]:
    captures = QueryCursor(language.names_query).captures(function)
    others = {node for name in ("skip", "member", "declare") for node in captures.get(name, ())}
    nodes = (node for name in ("use", "bind") for node in captures.get(name, ()))
    # PHP's `$` is a node beside the name, and C#'s `@` only escapes a keyword.
    named = ((node, node.named_children or [node]) for node in nodes if node not in others)
    return {node: text(parts[0]).lstrip("@") for node, parts in named}


def _normalized_code(
    function: Symbol, variables: dict[Node, str], renames: dict[str, str], language: Language
) -> bytes:
    """Give a function's code with variables renamed, and without docs, comments or formatting."""
    edits = [(*span, "") for span in _comments(function)]
    for node, name in variables.items():
        key = f"{name}:" if node.type in language.scoping.shorthand_keys else ""
        edits.append((*node.byte_range, key + renames.get(name, name)))
    data, origin = function.node.text or b"", function.node.start_byte
    pieces, at = [], 0
    for start, end, replacement in sorted(edits):
        if start - origin >= at:
            pieces += [data[at : start - origin], replacement.encode()]
            at = end - origin
    return _FORMATTING.sub(b"", b"".join([*pieces, data[at:]]))


def _comments(function: Symbol) -> Iterator[tuple[int, int]]:
    if function.doc:
        yield function.doc.start, function.doc.end
    pending = [function.node]
    while pending:
        node = pending.pop()
        pending += node.named_children
        if "comment" in node.type:
            yield node.byte_range
