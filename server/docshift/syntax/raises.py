"""Which exceptions leave a function, from its `@raise` and `@handler` captures."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from tree_sitter import Node

from docshift.syntax.callbacks import runs_at_once, supplied_exception
from docshift.syntax.nodes import Scope
from docshift.syntax.symbols import Symbol

_TYPE_NAME = re.compile(r"([\w$]*(\.|::|\\))*(_*[A-Z][\w$]*|error|timeout)")
_CATCH_ALL = re.compile(r"\\?(System\.)?(Exception|BaseException|Throwable|StandardError)")


@dataclass(frozen=True)
class _Handler:
    node: Node
    types: list[str]
    alias: str
    guarded: range


def read_raises(
    symbol: Symbol,
    scope: Scope,
    raised: Callable[[Node], list[str]],
    caught: Callable[[Node], tuple[list[str], str]],
    catch_all: re.Pattern[str] = _CATCH_ALL,
) -> None:
    """Fill in what a function raises and does not catch.

    `raised` gives what a raise names: types, a variable, or "" if it is bare. `caught` gives a
    handler's types and the variable that it binds. A re-raise counts as the type that was caught.
    """
    scopes, handlers = _running_with(scope), []
    for node in (node for each in scopes for node in each["handler"]):
        try_statement = node.parent or node
        first = next(child for child in try_statement.children if child.type == node.type)
        guarded = range(try_statement.start_byte, first.start_byte)
        handlers.append(_Handler(node, *caught(node), guarded))

    sites, reraising = [], []
    thrown = [node for each in scopes for node in each["raise"]]
    thrown += filter(None, (supplied_exception(n) for each in scopes for n in each["supplier"]))
    for node in sorted(thrown, key=lambda each: each.start_byte):
        names = raised(node)
        around = (h for h in reversed(handlers) if node.start_byte in range(*h.node.byte_range))
        if handler := next((h for h in around if names in ([""], [h.alias])), None):
            names = handler.types
            reraising.append(handler)
        sites += [(node, name if _TYPE_NAME.fullmatch(name) else "") for name in names or [""]]

    def catches(handler: _Handler, name: str) -> bool:
        if not handler.types:
            return handler not in reraising
        return name in handler.types or any(map(catch_all.fullmatch, handler.types))

    symbol.raise_sites = tuple(
        (node, name)
        for node, name in sites
        if not any(node.start_byte in h.guarded and catches(h, name) for h in handlers)
    )
    symbol.raises = tuple(dict.fromkeys(name for _, name in symbol.raise_sites if name))


def _running_with(scope: Scope) -> list[Scope]:
    """List a function and those of its callbacks that may raise while it runs."""
    scopes = [scope]
    for each in scopes:
        may_raise = (s for s in each.inner if s.inner or s["raise"] or s["supplier"])
        scopes += [inner for inner in may_raise if runs_at_once(inner.node)]
    return scopes
