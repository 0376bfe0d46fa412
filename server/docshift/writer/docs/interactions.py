"""Sentences about what a function does to the world around it, read from its calls and markup."""

import re
from collections.abc import Iterator

from docshift.analysis.english.phrases import listed
from docshift.analysis.facts import Call, Facts
from docshift.syntax.symbols import Symbol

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
# Decorators and annotations, and what they mean to a caller.
_DECORATORS = {
    r"@(?:\w+\.)?login_required\b": "Requires a logged-in user.",
    r"@PreAuthorize\(\"([^\"`]{1,50})\"\)": r"Requires `\1`.",
    r"@(?:\w+\.)?(?:lru_cache|cache|cached_property|Cacheable)\b(?!\.)": "Caches its result.",
    r"@Transactional\(readOnly ?= ?true\)": "Runs in a read-only transaction.",
    r"@(?:Transactional|transaction\.atomic)\s": "Runs in a transaction.",
}


def interactions(facts: Facts, symbol: Symbol) -> Iterator[str]:
    """Yield the most useful first. Only calls that are not under a condition count."""
    if symbol.kind in ("class", "namespace", "module"):
        return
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
    heading = re.split(rf"\b{re.escape(symbol.name)} ?\(", facts.code, maxsplit=1)[0]
    for pattern, sentence in _DECORATORS.items():
        if found := re.search(pattern, heading):
            yield found.expand(sentence)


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
