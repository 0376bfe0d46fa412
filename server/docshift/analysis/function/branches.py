"""The conditions that an `if`, a ternary, a `switch` or a handler puts on its parts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from docshift.analysis.clauses import case_clause, caught_clause, clause, empty_clause
from docshift.analysis.facts import Condition
from docshift.analysis.function.expressions import bare
from docshift.analysis.function.source import Source
from docshift.syntax.features import one_of
from docshift.syntax.language import Language
from docshift.syntax.nodes import child, first_field, parts
from docshift.syntax.symbols import Symbol

Conditions = tuple[Condition, ...]

is_if = one_of("""
if_statement if elsif unless if_modifier unless_modifier ternary_expression conditional_expression
conditional
""")
is_switch = one_of("""
match_statement switch_statement switch_expression expression_switch_statement select_statement
type_switch_statement match_expression case case_match
""")
is_handler = one_of("except_clause catch_clause rescue")
is_jump = one_of("""
return_statement return raise_statement throw_statement throw_expression break_statement
continue_statement goto_statement yield_statement
""")
_FALLS_THROUGH = one_of("""
switch_case switch_default switch_block_statement_group switch_section case_statement
default_statement
""")
_STANDS_ALONE = one_of("""
case_clause switch_rule expression_case type_case default_case communication_case when in_clause
switch_expression_arm match_conditional_expression match_default_expression else
""")
_LABEL_LISTS = one_of("switch_label expression_list match_condition_list")
_GUARDS = one_of("if_clause when_clause guard if_guard unless_guard")
_MAX_CONDITIONS = 24
_TOO_MANY = Condition("…")


@dataclass(frozen=True, slots=True)
class Arm:
    """One way through a choice. The way on which no test holds may have no code."""

    body: list[Node]
    conditions: Conditions
    test: Node | None = None  # runs under all the conditions but the last


def within(outer: Conditions, *inner: Condition) -> Conditions:
    """Join conditions. Past a limit, one without a clause stands for the rest."""
    joined = outer + inner
    return joined if len(joined) <= _MAX_CONDITIONS else (*joined[:_MAX_CONDITIONS], _TOO_MANY)


def last_statement(statements: list[Node]) -> Node | None:
    while statements and statements[-1].type.endswith(
        ("block", "statement_list", "compound_statement", "expression_statement")
    ):
        statements = parts(statements[-1])
    return statements[-1] if statements else None


class Branches:
    def __init__(self, language: Language, symbol: Symbol, source: Source) -> None:
        self._where, self._source = (language, symbol), source

    def test(self, node: Node, negated: bool = False) -> Condition:
        node = bare(node) if node.type == "parenthesized_expression" else node
        said, opposite = (clause(node, each, *self._where) for each in (negated, not negated))
        return Condition(self._source.line(node), said, negated, opposite=opposite)

    def caught(self, handler: Node) -> Condition:
        declared = child(handler, "catch_formal_parameter", "catch_declaration") or handler
        types = first_field(declared, "type", "exceptions") or child(declared, "catch_type")
        listed = declared.children_by_field_name("value") or ([types] if types else [])
        code = re.sub(r" as \w+$", "", ", ".join(map(self._source.line, listed)))
        return Condition(code, caught_clause(handler, *self._where), kind="catch")

    def empty(self, optional: Node) -> Condition:
        return Condition(
            f"{self._source.line(optional)}.isEmpty()", empty_clause(optional, *self._where)
        )

    def of_if(self, node: Node, outer: Conditions) -> Iterator[Arm]:
        test, body = node.child_by_field_name("condition"), first_field(node, "consequence", "body")
        others = node.children_by_field_name("alternative")
        if test is None and len(parts(node)) == 3:  # Python's `a if test else b`
            body, test, *others = parts(node)
        if body is None and node.type == "conditional_expression":  # PHP's `a ?: b`
            body = test
        unless, later = node.type.startswith("unless"), iter(others)
        while test:
            yield Arm([body] if body else [], within(outer, self.test(test, unless)), test)
            outer, other = within(outer, self.test(test, not unless)), next(later, None)
            if other is None or other.type not in ("elif_clause", "else_if_clause"):
                yield Arm([other] if other else [], outer)
                return
            test, body = first_field(other, "condition"), first_field(other, "consequence", "body")

    def of_switch(self, node: Node, outer: Conditions) -> Iterator[Arm]:
        subject = first_field(node, "subject", "value", "condition")
        if node.type == "switch_expression":
            subject = subject or node.named_child(0)
        members = parts(node.child_by_field_name("body") or node)
        cases = [each for each in members if _FALLS_THROUGH(each.type) or _STANDS_ALONE(each.type)]
        read = [_case(each) for each in cases]
        every = [label for labels, _ in read for label in labels]
        default = within(outer, self._matches(subject, every, True))
        carried: list[Node] = []
        exact, open_default = True, False
        for case, (labels, body) in zip(cases, read, strict=True):
            carried += labels[: _MAX_CONDITIONS + 1 - len(carried)]
            open_default |= not labels
            if subject is None and len(labels) == 1 and exact and node.type != "select_statement":
                conditions = within(outer, self.test(labels[0]))
                outer = default = within(outer, self.test(labels[0], True))
            elif open_default:
                conditions = default if exact and not carried else within(outer, _TOO_MANY)
            else:
                conditions = within(outer, self._matches(subject, carried, False, exact))
            last = last_statement(body)
            falls = _FALLS_THROUGH(case.type) and not (last and is_jump(last.type))
            falls |= last is not None and last.type == "fallthrough_statement"
            if body or not falls or case == cases[-1]:
                yield Arm(body, conditions)
            exact = not falls or (exact and not body)
            carried, open_default = (carried, open_default) if falls else ([], False)
        if all(labels for labels, _ in read) and not node.type.endswith(("_expression", "_match")):
            yield Arm([], default)

    def _matches(
        self, subject: Node | None, labels: list[Node], negated: bool, exact: bool = True
    ) -> Condition:
        if not exact or len(labels) > _MAX_CONDITIONS:
            return _TOO_MANY
        written = [self._source.line(label) for label in labels]
        if subject is None:
            return Condition(" || ".join(written), "", negated)
        code = self._source.line(bare(subject))
        if any(_GUARDS(label.type) for label in labels):
            return Condition(f"{code} matches {' '.join(written)}", "", negated)
        code += f" == {written[0]}" if len(written) == 1 else f" in ({', '.join(written)})"
        said, opposite = (
            case_clause(subject, labels, each, *self._where) for each in (negated, not negated)
        )
        return Condition(code, said, negated, opposite=opposite)


def _case(case: Node) -> tuple[list[Node], list[Node]]:
    """Split a case into its labels, of which a default has none, and its statements."""
    mark = child(case, ":", "=>", "->", "then")
    at = mark.start_byte if mark else case.start_byte if case.type == "else" else case.end_byte
    labels, body = [], []
    for each in parts(case):
        if each.type == "switch_label" or each.start_byte < at:
            labels += parts(each) if _LABEL_LISTS(each.type) else [each]
        else:
            body.append(each)
    catches_all = [label.text for label in labels] in ([b"_"], [b"null", b"default"])
    return [] if catches_all else labels, body
