"""Which callbacks run before the call that takes them returns, going by the methods' names."""

from collections.abc import Callable

from tree_sitter import Node

from docshift.syntax.features import one_of
from docshift.syntax.nodes import child, first_field, parts, text

_ParentOf = Callable[[Node], Node | None]

_EAGER = one_of("""
forEach forEachOrdered ForEach ifPresent ifPresentOrElse orElseGet orElseThrow computeIfAbsent
computeIfPresent removeIf anyMatch allMatch noneMatch
""")
# These are eager on JavaScript's arrays. On a stream, they wait for a method that consumes it.
_STEPS = one_of("""
map flatMap filter reduce reduceRight some every findIndex sort peek mapToInt mapToLong mapToObj
Select SelectMany Where
""")
_CONSUMERS = one_of("collect toList toArray orElse sum ToList ToArray ToDictionary Sum")
_SCRIPT_FUNCTIONS = ("arrow_function", "function_expression")
_CHAINS = ("method_invocation", "invocation_expression", "member_access_expression")
_MAX_CHAIN = 40  # nodes in which to look for the method that consumes a stream


def _parent(node: Node) -> Node | None:
    return node.parent


def runs_at_once(function: Node, parent: _ParentOf = _parent) -> bool:
    """Whether what a function raises leaves the call of which it is an argument.

    A node finds its parent by a search from the root, so a caller that has a table can pass that.
    """
    call = _call_taking(function, parent)
    if call is None or function.text is None or function.text.startswith(b"async"):
        return False
    name = _method(call)
    if not _STEPS(name) or function.type in _SCRIPT_FUNCTIONS:
        return _EAGER(name) or _STEPS(name)
    later = parent(call)
    for _ in range(_MAX_CHAIN):
        if later is None or later.type not in _CHAINS:
            break
        if _CONSUMERS(_method(later)) or _EAGER(_method(later)):
            return True
        later = parent(later)
    return False


def supplied_exception(supplier: Node) -> Node | None:
    """Give the exception in `orElseThrow(() -> new X())` or `orElseThrow(X::new)`."""
    call = _call_taking(supplier)
    if call is None or _method(call) != "orElseThrow":
        return None
    body = supplier.child_by_field_name("body") or supplier
    if body.type != "block":
        return body
    returned = parts(child(body, "return_statement"))
    return returned[0] if returned else None


def _call_taking(function: Node, parent: _ParentOf = _parent) -> Node | None:
    holder = parent(function)
    if holder and holder.type == "argument":
        holder = parent(holder)
    return parent(holder) if holder and holder.type in ("arguments", "argument_list") else None


def _method(call: Node) -> str:
    """Name the method of a call that has a receiver."""
    callee = call.child_by_field_name("function") or call
    has_receiver = first_field(callee, "object", "expression")
    return text(first_field(callee, "name", "property")) if has_receiver else ""
