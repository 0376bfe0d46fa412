"""The message and the HTTP status of an exception, an error or a response."""

import re
from http import HTTPStatus

from tree_sitter import Node

from docshift.analysis.function.body import Body
from docshift.analysis.function.expressions import (
    Invocation,
    bare,
    is_creation,
    is_string,
    operator,
    string_text,
)
from docshift.analysis.function.variables import Variables
from docshift.syntax.features import one_of
from docshift.syntax.nodes import first_field, parts, text

_STATUSES = {name.replace("_", ""): int(code) for name, code in HTTPStatus.__members__.items()}
_STATUS_NAME = re.compile(
    r"(?:[\w\\]+\.)*(?:(?:http|fiber)\.Status|(?i:\w*status(?:_?codes?)?|codes)(?:\.|::)"
    r"|\w+(?:\.SC_|::HTTP_))(?:HTTP_|SC_|Status)?(\d{3})?_?(\w*?)(?:\.value(?:\(\))?)?"
)
_WEB_ERROR = re.compile(r"(?i)http|status|api|response|^createError$")
_STATUS_KEYWORDS = one_of("status status_code statusCode")
_MESSAGE_KEYWORDS = one_of("detail message msg description reason")
# A number counts as a status only for these, since any function may take a number.
_WRITES_STATUS = re.compile(
    r"(?i)abort(WithStatus(JSON)?|WithError)?|(set|send|with)?Status(Code)?|write(Head|Header)"
    r"|sendError|(Indented|Pure)?JSON|XML|YAML|HTML|NoContent|Redirect|\w*Response(Entity)?"
)
_WRITES_NAMED_STATUS = re.compile(
    r"(?i)Error|String|Data|code|(respond|render|write|send|reply)\w*"
)
_BUILDERS = one_of("ResponseEntity Response ServerResponse Results TypedResults")


class Messages:
    def __init__(self, body: Body, variables: Variables) -> None:
        self._body, self._variables = body, variables

    def call_in(self, value: Node) -> Invocation | None:
        return self._body.calls.get(self._variables.resolved(value))

    def message(self, call: Invocation | None) -> str:
        arguments = call.arguments if call else []
        named = [value for keyword, value in arguments if _MESSAGE_KEYWORDS(keyword)]
        values = named or [value for keyword, value in arguments if not keyword]
        found = [message for value in values if (message := self._text(value))]
        if call and re.fullmatch(r"Argument(Null|OutOfRange)Exception", call.name):
            return found[-1] if found and len(values) > 1 else ""  # The first names a parameter.
        return found[0] if found else ""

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

    def raised_status(self, call: Invocation | None) -> int:
        return self._status(call, bool(_WEB_ERROR.search(call.name))) if call else 0

    def response_status(self, node: Node, call: Invocation) -> int:
        """Give the status that a call writes or builds a response with, or zero."""
        receiver = self._body.source.line(call.receiver)
        if _BUILDERS(receiver) and call.name.upper() in _STATUSES:
            return _STATUSES[call.name.upper()]
        if (receiver, call.name) == ("http", "NotFound"):
            return HTTPStatus.NOT_FOUND.value
        if _WRITES_STATUS.fullmatch(call.name):
            is_bare = not (receiver or is_creation(node.type)) and "status" in call.name.lower()
            return self._status(call, not is_bare or call.name == "StatusCode")
        logs = re.search(r"(?i)log|^t$", receiver)
        return (
            self._status(call, False)
            if _WRITES_NAMED_STATUS.fullmatch(call.name) and not logs
            else 0
        )

    def _status(self, call: Invocation, takes_number: bool) -> int:
        arguments = list(call.arguments)
        for _, options in call.arguments[1:]:
            pairs = parts(options) if options.type == "object" else []
            keyed = ((text(first_field(each, "key")), first_field(each, "value")) for each in pairs)
            arguments += [(key, value) for key, value in keyed if value and _STATUS_KEYWORDS(key)]
        for keyword, value in arguments:
            if keyword and not _STATUS_KEYWORDS(keyword) and keyword != "code":
                continue
            written = self._body.source.line(self._variables.resolved(value))
            if re.fullmatch(r"[1-5]\d\d", written) and (takes_number or keyword == "status_code"):
                return int(written) if int(written) in _STATUSES.values() else 0
            if len(written) < 100 and (named := _STATUS_NAME.fullmatch(written)):
                is_web = takes_number or re.search(r"(?i)http|fiber|StatusCodes|SC_", written)
                code = int(named[1] or _STATUSES.get(named[2].replace("_", "").upper(), 0))
                return code if is_web else 0
        return 0
