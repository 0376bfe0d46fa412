"""Which exceptions leave a function, from its `@raise` and `@handler` captures."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from tree_sitter import Node

from docshift.syntax.nodes import Scope

_TYPE_NAME = re.compile(r"([\w$]*(\.|::|\\))*(_*[A-Z][\w$]*|error|timeout)")
_CATCH_ALL = re.compile(r"\\?(System\.)?(Exception|BaseException|Throwable|StandardError)")


@dataclass(frozen=True)
class _Handler:
    node: Node
    types: list[str]
    alias: str
    guarded: range


def uncaught_exceptions(
    scope: Scope,
    raised: Callable[[Node], list[str]],
    caught: Callable[[Node], tuple[list[str], str]],
    catch_all: re.Pattern[str] = _CATCH_ALL,
) -> tuple[str, ...]:
    """Name the types that a function raises and does not catch.

    `raised` gives what a raise names: types, a variable, or "" if it is bare. `caught` gives a
    handler's types and the variable that it binds. A re-raise counts as the type that was caught.
    """
    handlers = []
    for node in scope["handler"]:
        try_statement = node.parent or node
        first = next(child for child in try_statement.children if child.type == node.type)
        guarded = range(try_statement.start_byte, first.start_byte)
        handlers.append(_Handler(node, *caught(node), guarded))

    sites, reraising = [], []
    for node in scope["raise"]:
        names = raised(node)
        around = (h for h in reversed(handlers) if node.start_byte in range(*h.node.byte_range))
        if handler := next((h for h in around if names in ([""], [h.alias])), None):
            names = handler.types
            reraising.append(handler)
        sites += [(name, node.start_byte) for name in names if _TYPE_NAME.fullmatch(name)]

    def catches(handler: _Handler, name: str) -> bool:
        if not handler.types:
            return handler not in reraising
        return name in handler.types or any(map(catch_all.fullmatch, handler.types))

    uncaught = (
        n for n, at in sites if not any(at in h.guarded and catches(h, n) for h in handlers)
    )
    return tuple(dict.fromkeys(uncaught))
