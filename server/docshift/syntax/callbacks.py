"""Which callbacks run before the call that takes them returns, going by the methods' names."""

from tree_sitter import Node

from docshift.syntax.features import one_of
from docshift.syntax.nodes import child, first_field, parts, text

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


def runs_at_once(function: Node) -> bool:
    """Whether what a function raises leaves the call of which it is an argument."""
    call = _call_taking(function)
    if call is None or function.text is None or function.text.startswith(b"async"):
        return False
    name = _method(call)
    if not _STEPS(name) or function.type in _SCRIPT_FUNCTIONS:
        return _EAGER(name) or _STEPS(name)
    later = call.parent
    while later and later.type in _CHAINS:
        if _CONSUMERS(_method(later)) or _EAGER(_method(later)):
            return True
        later = later.parent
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


def _call_taking(function: Node) -> Node | None:
    holder = function.parent
    if holder and holder.type == "argument":
        holder = holder.parent
    return holder.parent if holder and holder.type in ("arguments", "argument_list") else None


def _method(call: Node) -> str:
    """Name the method of a call that has a receiver."""
    callee = call.child_by_field_name("function") or call
    has_receiver = first_field(callee, "object", "expression")
    return text(first_field(callee, "name", "property")) if has_receiver else ""
