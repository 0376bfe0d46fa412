"""The message of an exception, an error or a response."""

import re

from tree_sitter import Node

from docshift.analysis.function.body import Body
from docshift.analysis.function.expressions import (
    Invocation,
    bare,
    is_call,
    is_string,
    operator,
    string_text,
)
from docshift.analysis.function.variables import Variables
from docshift.analysis.node_types import (
    is_member,
)
from docshift.syntax.features import one_of
from docshift.syntax.nodes import parts, text

_KEYWORDS = one_of("detail message msg description reason error")
_MAX_NODES = 60  # of a response in which to look for a message


class Messages:
    def __init__(self, body: Body, variables: Variables) -> None:
        self._body, self._variables = body, variables

    def call_in(self, value: Node) -> Invocation | None:
        return self._body.calls.get(self._variables.resolved(value))

    def message(self, call: Invocation | None) -> str:
        arguments = call.arguments if call else []
        named = [value for keyword, value in arguments if _KEYWORDS(keyword)]
        values = named or [value for keyword, value in arguments if not keyword]
        found = [message for value in values if (message := self._text(value))]
        if call and re.fullmatch(r"Argument(Null|OutOfRange)Exception", call.name):
            return found[-1] if found and len(values) > 1 else ""  # The first names a parameter.
        return found[0] if found else ""

    def of_response(self, node: Node, call: Invocation) -> str:
        """Also look in the body that is sent, as in `status(404).json({ error: "Gone" })`."""
        if not re.search(r"(?i)redirect|html|data|render", call.name) and (
            own := self.message(call)
        ):
            return own
        parents = self._body.parents
        while (outer := parents.get(node)) and (is_member(outer.type) or is_call(outer.type)):
            node = outer
        pending = [node] if node.descendant_count <= _MAX_NODES else []
        for each in pending:
            members, inner = parts(each), self._body.calls.get(each)
            is_entry = each.type in ("pair", "keyed_element") and len(members) == 2
            if is_entry and _KEYWORDS(text(members[0]).strip("\"'").lower()):
                return self._text(members[1])
            if inner and inner.name in ("New", "Errorf", "send", "body"):
                return self.message(inner)
            pending += members
        return ""

    def _text(self, node: Node) -> str:
        """Read a string, a format or a sum of strings, in which other terms become holes."""
        node = self._variables.resolved(node)
        call = self._body.calls.get(node)
        if call and re.fullmatch(r"(?i)format(ted)?|sprintf|_|gettext|New|Errorf", call.name):
            on_string = call.receiver and is_string(bare(call.receiver).type)
            node = call.receiver if call.receiver and on_string else node
            node = bare(call.arguments[0][1] if call.arguments and not on_string else node)
        terms = []
        while "binary" in node.type and operator(node) in ("+", ".", "%") and parts(node):
            terms += [bare(parts(node)[-1])] if operator(node) != "%" else []
            node = bare(parts(node)[0])
        pieces = [(string_text(each), each) for each in reversed([*terms, node])]
        if not any(piece for piece, _ in pieces):
            return ""
        line = self._body.source.line
        return " ".join("".join(f"{{{line(n)}}}" if s is None else s for s, n in pieces).split())
