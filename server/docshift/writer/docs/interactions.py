"""Sentences about what a function does to the world around it, read from its calls and markup."""

import re
from collections.abc import Iterator

from docshift.analysis.english.phrases import listed
from docshift.analysis.facts import Call, Facts

_HTTP_METHODS = {name: name.upper() for name in ("get", "post", "put", "patch", "delete", "head")}
_HTTP_METHODS["del"] = "DELETE"
_HTTP_CLIENT = re.compile(
    r"(?i)(?:this\.|self\.)?_?\$?(?:api|axios|https?|httpx|requests|\w*client)"
)
_ROUTER = re.compile(r"(?i)app|r|e|mux|\w*(?:router|routes|group)")
_URL = re.compile(r"""f?(["'`])((?:/|https?:)[^"'`\s]{0,60})\1""")
_TRANSACTION = re.compile(r"(?i)(?:\w+\.)*_?(?:session|db|tx|transaction|conn|connection)")
_SPREAD = re.compile(r"<([\w.]+)(?:[^<>{}]|\{(?:[^{}]|\{[^{}]*\})*\})*?\{\.\.\.(\w+)\}")
_MOST_ROUTES = 3
_METHOD_CONSTANT = re.compile(r"\bhttp\.Method(Get|Post|Put|Patch|Delete)\b")
_STATEMENT = re.compile(
    r"""["'`]\s*(SELECT\b[^;"`]*?\bFROM|INSERT INTO|UPDATE|DELETE FROM)\s+(\w+)"""
)
_ACTIONS = {"S": "Reads from", "I": "Inserts into", "U": "Updates", "D": "Deletes from"}
_VARIABLE = re.compile(
    r"""process\.env\.([A-Z]\w+)|(?:environ(?:\.get)?|[gG]etenv)[(\[]["']([A-Z]\w+)["']"""
)
_SETTING = re.compile(r"\bsettings\.([A-Z][A-Z_\d]+)\b(?! *=[^=])")
_MOST_NAMES = 2


def interactions(facts: Facts) -> Iterator[str]:
    """Yield the most useful first. Only calls that are not under a condition count."""
    calls = [call for call in facts.calls if not call.conditions]
    requests = _endpoints(calls, _HTTP_CLIENT)
    if len(requests) == 1:
        yield "Sends a {} request to `{}`.".format(*requests[0])
    routes = _endpoints([call for call in calls if len(call.arguments) > 1], _ROUTER)
    if 0 < len(routes) <= _MOST_ROUTES:
        yield f"Routes {listed((f'`{method} {path}`' for method, path in routes), 'and')}."
    if any(
        call.name.lower() == "commit" and _TRANSACTION.fullmatch(call.receiver) for call in calls
    ):
        yield "Commits the transaction."
    yield from _forwarded_props(facts)
    yield from _request_by_constant(facts, calls)
    yield from _table(facts, calls)
    yield from _configuration(facts.code)


def _request_by_constant(facts: Facts, calls: list[Call]) -> Iterator[str]:
    """Find a request whose method is an argument, as in `NewRequest(http.MethodPost, url)`."""
    given = " ".join(code for call in calls for _, code in call.arguments)
    methods = set(_METHOD_CONSTANT.findall(given))
    if len(methods) == 1 and any(call.name == "Do" for call in facts.calls):
        yield f"Sends an HTTP {methods.pop().upper()} request."


def _table(facts: Facts, calls: list[Call]) -> Iterator[str]:
    """Name the table of a function's one SQL statement."""
    statements = _STATEMENT.findall(facts.code)
    runs = any(re.match(r"(?i)exec|query", call.name) for call in calls)
    if len(statements) == 1 and runs and not re.search(r"(?i)\bJOIN\b|\(\s*SELECT", facts.code):
        verb, table = statements[0]
        yield f"{_ACTIONS[verb[0]]} the table `{table}`."


def _configuration(code: str) -> Iterator[str]:
    variables = ["".join(groups) for groups in _VARIABLE.findall(code)]
    for names, noun in ((variables, "environment variable"), (_SETTING.findall(code), "setting")):
        if 0 < (count := len(set(names))) <= _MOST_NAMES:
            shown = listed((f"`{name}`" for name in names), "and")
            yield f"Depends on the {noun}{'s' * (count > 1)} {shown}."


def _endpoints(calls: list[Call], receiver: re.Pattern[str]) -> list[tuple[str, str]]:
    """List the method and the path of each call such as `api.get("/users")`."""
    return [
        (_HTTP_METHODS[call.name.lower()], url[2].replace("${", "{"))
        for call in calls
        if call.name.lower() in _HTTP_METHODS and receiver.fullmatch(call.receiver)
        if call.arguments and (url := _URL.fullmatch(call.arguments[0][1]))
    ]


def _forwarded_props(facts: Facts) -> Iterator[str]:
    """Name the one element on which a component spreads the rest of its props."""
    if not any(each.shape == "markup" for each in facts.exits):
        return
    spreads = set(_SPREAD.findall(facts.code))
    if len(spreads) == 1:
        element, name = spreads.pop()
        heading = facts.code.partition(")")[0] + facts.code.partition("=>")[0]
        if re.search(rf", ?\s*\.\.\.{name}\s*\}}", heading):
            yield f"Passes any other props to `<{element}>`."
