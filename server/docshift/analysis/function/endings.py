"""Where a statement or an expression can end, when nothing jumps out of it."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from docshift.analysis.function.body import Body
from docshift.analysis.function.branches import Conditions, is_handler, is_jump
from docshift.analysis.function.expressions import bare
from docshift.analysis.node_types import (
    is_loop,
)
from docshift.syntax.features import one_of
from docshift.syntax.nodes import first_field, parts, text

is_block = one_of("""
block statement_block statement_list compound_statement constructor_body body_statement colon_block
""")
_SEQUENCES = one_of("""
else_clause else then begin expression_statement arrow_expression_clause with_statement
try_statement labeled_statement
""")
_ASIDES = one_of("finally_clause ensure function_declaration empty_statement heredoc_body")
_NEVER_RETURNS = re.compile(
    r"(raise|fail|exit|die|abort|assert_never|assertNever)|(sys|process)\.exit"
)
_MAY_NOT_RETURN = re.compile(r"(?i)raise|throw|fail|exit|abort|error|fatal|unreachable|never|panic")


def endings(body: Body, start: Node) -> Iterator[tuple[Node | None, Conditions]]:
    """Give the last expression on each way through a node, or None where a way has none."""
    pending: list[tuple[Node | None, Conditions]] = [(start, ())]
    broken = _left_by_break(body, start)
    while pending:
        node, conditions = pending.pop()
        if node is None:
            yield None, conditions
            continue
        inner = bare(node)
        conditions = body.places[inner].conditions
        if inner in broken:
            yield inner, conditions
        elif inner in body.arms:
            arms = reversed(body.arms[inner])
            pending += [(arm.body[-1] if arm.body else None, arm.conditions) for arm in arms]
        elif is_block(inner.type) or _SEQUENCES(inner.type) or is_handler(inner.type):
            pending += [(each, conditions) for each in reversed(_last_parts(inner))]
            if inner.type == "with_statement" and "suppress(" in text(inner.named_child(0)):
                yield None, conditions
        elif is_loop(inner.type) and (otherwise := first_field(inner, "alternative")):
            pending.append((otherwise, conditions))
        elif inner.type == "yield_statement":  # Java's, which gives a `switch` its value
            pending += [(each, conditions) for each in parts(inner)]
        elif not _never_ends(body, inner):
            yield inner if node.type.startswith("parenthesized") else node, conditions


def may_not_end(body: Body, end: Node | None, conditions: Conditions) -> bool:
    """Whether an ending may be out of reach: the cases may be all, or a last call may raise."""
    if end is None:
        return conditions in body.unmatched
    call = body.calls.get(bare(end))
    if call is None or re.search(r"(?i)log|console", body.source.line(call.receiver)):
        return False
    return bool(_MAY_NOT_RETURN.search(call.name))


def _last_parts(node: Node) -> list[Node | None]:
    if node.type == "rescue":
        return [node.child_by_field_name("body")]
    members = [each for each in parts(node) if not _ASIDES(each.type)]
    handlers = [each for each in members if is_handler(each.type)]
    return [
        next((each for each in reversed(members) if not is_handler(each.type)), None),
        *handlers,
    ]


def _left_by_break(body: Body, start: Node) -> set[Node]:
    """Find the loops and switch statements that a `break` leaves."""
    if start != body.root:
        return set()
    found, nearest = set(), dict[Node, Node]()
    for node in body.nodes:
        outer = nearest.get(body.parents.get(node, node))
        takes_break = is_loop(node.type) or node.type == "switch_statement"
        if target := node if takes_break else outer:
            nearest[node] = target
        if outer and node.type in ("break_statement", "break"):
            found.add(outer)
    return found


def _never_ends(body: Body, node: Node) -> bool:
    if is_loop(node.type) and node.type.startswith(("while", "do", "for_statement")):
        test = first_field(node, "condition", "right")
        return test is None or text(bare(test)).lower() in ("true", "1", ";")
    if node.type == "assert_statement":
        return text(node.named_child(0)) in ("False", "0")
    if call := body.calls.get(node):
        callee = f"{body.source.line(call.receiver)}.{call.name}".lstrip(".")
        return bool(_NEVER_RETURNS.fullmatch(callee)) and node != body.root
    return is_jump(node.type) or (node.type == "identifier" and text(node) == "raise")
