"""The ways in which a function ends, and whether its result can be absent."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from docshift.analysis.clauses import clause
from docshift.analysis.facts import Exit, Shape
from docshift.analysis.function.body import Body
from docshift.analysis.function.branches import Conditions
from docshift.analysis.function.endings import endings, is_block, may_not_end
from docshift.analysis.function.expressions import bare, name_of
from docshift.analysis.function.messages import Messages
from docshift.analysis.function.responses import Responses
from docshift.analysis.function.shapes import Shapes
from docshift.analysis.function.variables import Variables
from docshift.syntax.nodes import child, parts, text

_MAKES_ERROR = re.compile(r"(errors\.(New|Errorf)|fmt\.Errorf)\(|(\w+\.)?[Ee]rr[A-Z]\w*$|io\.EOF$")


class Exits:
    def __init__(self, body: Body, variables: Variables, shapes: Shapes) -> None:
        self._body, self._variables, self._shapes = body, variables, shapes
        self._messages, self._http = Messages(body, variables), Responses(body, variables)
        self._results, self._line = body.language.results, body.source.line
        self._fails = self._results.errors_as_results and bool(
            re.search(r"(^|[ (])error,? ?\)?$", body.symbol.return_type)
        )
        self.returned: set[Node] = set()  # the expressions whose value is the result
        self._gives_none = self._may_give_none = False
        found = [*self._raises(), *self._statements(), *self._responses()]
        found += self._ends([exit_ for _, exit_ in found])
        self.all = tuple(exit_ for _, exit_ in sorted(found, key=lambda pair: pair[0]))

    def _raises(self) -> Iterator[tuple[int, Exit]]:
        body, names = self._body, defaultdict(list)
        for node, name in body.symbol.raise_sites:
            names[node].append(name)
        called = {call.name for call in body.calls.values()}
        if self._results.errors_as_results and "recover" not in called:
            names.update({n: ["panic"] for n, call in body.calls.items() if call.name == "panic"})
        for node, types in names.items():
            if (place := body.places.get(node)) is None or place.deferred:
                continue
            is_statement = node.type.startswith(("raise_", "throw_")) and parts(node)
            call = self._messages.call_in(parts(node)[0] if is_statement else node)
            if call and call.name in ("raise", "fail") and call.arguments:
                call = self._messages.call_in(call.arguments[0][1]) or call
            message, status = self._messages.message(call), self._http.raised_status(call)
            for name in types:
                yield (
                    node.start_byte,
                    Exit("raise", name, "unknown", place.conditions, message, status),
                )

    def _statements(self) -> Iterator[tuple[int, Exit]]:
        for node in self._body.nodes:
            kind = node.type
            if not kind.startswith(("return", "yield")) or self._body.places[node].inner:
                continue
            value, conditions = next(iter(parts(node)), None), self._body.places[node].conditions
            if kind in ("return", "return_statement") or (
                kind == "yield_statement" and child(node, "break")
            ):
                for end, under in endings(self._body, value) if value else [(None, conditions)]:
                    yield (end or node).start_byte, self._return(end, under)
            elif self._body.symbol.yields:
                delegates = child(node, "from", "*") or text(node).startswith("yield from")
                shape = self._shapes.of(value) if value and not delegates else "unknown"
                yield node.start_byte, Exit("yield", self._line(value), shape, conditions)

    def _responses(self) -> Iterator[tuple[int, Exit]]:
        body = self._body
        raised = {node for node, _ in body.symbol.raise_sites}
        for node, call in body.calls.items():
            if body.places[node].deferred or node in raised or body.parents.get(node) in raised:
                continue
            if status := self._http.written_status(call):
                message = self._messages.of_response(node, call) if status >= 400 else ""
                conditions = body.places[node].conditions
                yield (
                    call.at,
                    Exit("respond", self._line(node), "unknown", conditions, message, status),
                )

    def _ends(self, others: list[Exit]) -> Iterator[tuple[int, Exit]]:
        """Give the returns that have no `return`."""
        body, symbol = self._body, self._body.symbol
        if body.root is None or symbol.kind in ("constructor", "setter"):
            return
        if not is_block(body.root.type) or self._results.implicit_return:
            for end, conditions in endings(body, body.root) if symbol.return_type != "void" else []:
                yield (end or body.root).end_byte, self._return(end, conditions)
        elif self._results.ends_with_none and not symbol.yields and not body.root.has_error:
            found = list(endings(body, body.root))
            ways = [under for end, under in found if not may_not_end(body, end, under)]
            self._may_give_none = bool(found)
            # A declared type that excludes it shows that no way really gets to the end.
            if ways and self._declared() is not False:
                self._gives_none = True
                if any(each.kind == "return" and each.shape != "none" for each in others):
                    yield symbol.end, Exit("return", "", "none", ways[0] if len(ways) == 1 else ())

    def _return(self, value: Node | None, conditions: Conditions) -> Exit:
        if value is None:
            none = self._results.ends_with_none
            return Exit("return", "", "none" if none else "unknown", conditions)
        several = self._results.errors_as_results and value.type == "expression_list"
        results = (parts(value) if several else []) or [value]
        shape: Shape = self._shapes.of(results[0])
        self._gives_none |= shape == "none"
        message = ""
        if self._fails and self._is_error(results[-1], conditions):
            shape, message = "error", self._messages.message(self._messages.call_in(results[-1]))
        elif self._fails and len(results) > 1 and self._shapes.of(results[-1]) != "none":
            shape = "unknown"  # It may be a failure.
        elif shape == "unknown" and self._body.symbol.return_type in ("bool", "boolean"):
            shape = "boolean"
        if shape != "error":
            self.returned.add(self._variables.origin(results[0]))
        is_test = shape == "boolean" and len(results) == 1
        said = clause(results[0], False, self._body.language, self._body.symbol) if is_test else ""
        return Exit("return", self._line(value), shape, conditions, message, clause=said)

    def _is_error(self, value: Node, conditions: Conditions) -> bool:
        """Whether a result is made as an error, or is one that was just found not to be nil."""
        written = self._line(self._variables.resolved(value))
        if _MAKES_ERROR.match(written) or self._shapes.of(value) == "object":
            return True
        call = self._body.calls.get(bare(value))
        if call and call.arguments and re.match(r"errors\.(Wrap|With)", written):
            value = call.arguments[0][1]
        name = name_of(bare(value))
        tests = [each for each in conditions[-1:] if "||" not in each.code]
        return any(
            each.code == f"{name} == nil"
            if each.negated
            else f"{name} != nil" in each.code.split(" && ")
            for each in tests
        )

    def _declared(self) -> bool | None:
        symbol = self._body.symbol
        if not symbol.return_type or symbol.return_type in symbol.type_params:
            return None
        return self._results.is_nullable(symbol.return_type)

    def nullable(self, abstract: bool) -> bool | None:
        symbol, root = self._body.symbol, self._body.root
        if symbol.kind in ("constructor", "setter"):
            return None
        if symbol.yields and not self._results.yield_calls_block:
            return False
        shapes = {each.shape for each in self.all if each.kind == "return"}
        head = self._body.source.between(symbol.start, root.start_byte if root else symbol.end)
        marked = re.search(r"@(Nullable|CheckForNull)\b", head.partition(f"{symbol.name}(")[0])
        if marked or (not abstract and (self._gives_none or "none" in shapes)):
            return True
        if (declared := self._declared()) is not None:
            return declared
        hidden = abstract or symbol.broken or symbol.wrapped or symbol.node.has_error or self._fails
        is_known = shapes and "unknown" not in shapes and not self._may_give_none
        return False if is_known and not hidden else None
