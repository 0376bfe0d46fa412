"""The HTTP status of a response or an exception, by patterns that web frameworks share."""

import re
from http import HTTPStatus

from docshift.analysis.function.body import Body
from docshift.analysis.function.expressions import Invocation
from docshift.analysis.function.variables import Variables
from docshift.syntax.features import one_of
from docshift.syntax.nodes import field_text, first_field, parts

_STATUSES = {name.replace("_", ""): int(code) for name, code in HTTPStatus.__members__.items()}
# `Status.CREATED` alone may be an order's.
_STATUS_NAME = re.compile(
    r"(?:[\w\\]+\.)*(?:(?:http|fiber)\.Status|(?i:http_?status(?:_?codes?)?|StatusCodes)\."
    r"|Response\.Status\.|\w+(?:\.SC_|\.HTTP_|::HTTP_))(?:HTTP_|SC_|Status)?"
    r"(\d{3})?_?(\w*?)(?:\.value(?:\(\))?)?"
)
_WEB_ERROR = re.compile(r"(?i)http|status|api|response|^createError$")
_KEYWORDS = one_of("status status_code statusCode code")
_WRITES = re.compile(
    r"(?i)abort\w*|(set|with)?Status(Code)?|(Indented|Pure)?JSON|XML|YAML|HTML|NoContent|Redirect"
    r"|Error|String|Data|code|(respond|render|write|send|reply)\w*"
)
_BUILDS = re.compile(r"([A-Z]\w*)?Response(Entity)?|abort|StatusCode")
_BUILDERS = one_of("ResponseEntity Response ServerResponse Results TypedResults")
# Any function may take a number, so one is a status only for these receivers.
_WEB_RECEIVER = re.compile(
    r"(?i)(.*\W)?(c|ctx|context|r?w|writer|resp?|reply|\w*response(entity)?)"
)
_TAKES_TEXT = re.compile(r"(?i)write|send|json|error")  # `res.json(200)` sends the number


class Responses:
    def __init__(self, body: Body, variables: Variables) -> None:
        self._body, self._variables = body, variables

    def raised_status(self, call: Invocation | None) -> int:
        return self._status(call, bool(_WEB_ERROR.search(call.name))) if call else 0

    def written_status(self, call: Invocation) -> int:
        """Give the status that a call writes or builds a response with, or zero."""
        if call.name.upper() in _STATUSES and self._is_shorthand(call):
            return _STATUSES[call.name.upper()]
        if (named := call.name.removeprefix("HttpResponse")) != call.name and named:  # Django's
            return _STATUSES.get(named.upper(), 0)
        if _BUILDS.fullmatch(call.name):
            return self._status(call, call.name[0].isupper() or not call.receiver)
        if not _WRITES.fullmatch(call.name):
            return 0
        receiver = self._body.source.line(call.receiver)
        if re.search(r"(?i)log|^(t|assert|require)$", receiver):
            return 0
        is_sent = _TAKES_TEXT.fullmatch(call.name) and len(call.arguments) == 1
        is_web = _WEB_RECEIVER.fullmatch(receiver[-60:]) or (receiver, call.name) == (
            "http",
            "Error",
        )
        return self._status(call, bool(is_web) and not is_sent)

    def _is_shorthand(self, call: Invocation) -> bool:
        """Whether a method named after a status is a framework's, as `notFound()` may be."""
        receiver = self._body.source.line(call.receiver)
        if not receiver:
            return any("Controller" in base for base in self._body.symbol.bases)
        return _BUILDERS(receiver) or (receiver, call.name) == ("http", "NotFound")

    def _status(self, call: Invocation, takes_number: bool) -> int:
        arguments = list(call.arguments)
        for _, options in call.arguments[1:]:
            for pair in parts(options) if options.type == "object" else []:
                if field_text(pair, "key") == "status" and (value := first_field(pair, "value")):
                    arguments.append(("status", value))
        for keyword, value in arguments:
            if keyword and not _KEYWORDS(keyword):
                continue
            written = self._body.source.line(self._variables.resolved(value))
            if re.fullmatch(r"[2-5]\d\d", written) and (takes_number or keyword == "status_code"):
                return int(written) if int(written) in _STATUSES.values() else 0
            if len(written) < 100 and (named := _STATUS_NAME.fullmatch(written)):
                return int(named[1] or _STATUSES.get(named[2].replace("_", "").upper(), 0))
        return 0
