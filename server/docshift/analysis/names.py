"""Name binding: which names a piece of code uses, and which of those nothing declares.

Scoping is by function, not by block. The captures are `@use`; `@bind`, in the scope around it;
`@declare`, a function's or class's own name; `@parameter`; `@skip`, for what only looks like a use;
`@member`, a name after `self` or `this`; `@assigned`, a member being set; and `@import`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from docshift.syntax.nodes import Scope, field_text, parts, text
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol

_NOT_USES = ("bind", "declare", "parameter", "skip", "member")
_CLASS = re.compile(r"class|interface|struct|record|enum|module$|trait")


class Names:
    def __init__(self, parsed: Parsed) -> None:
        self._parsed = parsed
        self._scoping = parsed.language.scoping
        self._scopes = parsed.scopes(parsed.language.names_query)

    @property
    def imports(self) -> list[str]:
        return [text(node) for node in self._scopes[0]["import"]]

    @property
    def exported(self) -> set[str]:
        """The names that other files of the folder can see. They exclude this file's imports."""
        file = self._scopes[0]
        imported = filter(self._is_imported, file["bind"])
        shared = [
            file,
            *(s for s in self._scopes[1:] if s.node.type in self._scoping.shared_scopes),
        ]
        declared = set().union(*(self._bound[id(scope)] for scope in shared))
        return declared - {self._scoping.bound_name(text(n)) for n in imported}

    def unresolved(self, start: int, end: int) -> list[str]:
        """List the names used in a range that the file neither binds nor uses anywhere else.

        A free name that the rest of the file uses comes from where the parser cannot see, such as
        a wildcard import, and is trusted.
        """
        inside, outside = [], set()
        for node in self._free_uses():
            if start <= node.start_byte < end:
                inside.append(text(node))
            else:
                outside.add(text(node))
        unknown = (name for name in dict.fromkeys(inside) if name not in outside)
        return [name for name in unknown if not self._scoping.is_builtin(name)]

    def unknown_members(self, start: int, end: int) -> list[str]:
        """List the members of `self` that a range reads and the rest of the file never names."""
        data = self._parsed.data
        known = set(re.findall(r"[\w#]+[?!]?", (data[:start] + data[end:]).decode()))
        known |= {name.rstrip("?!") for name in known}
        known |= {text(node) for scope in self._scopes for node in scope["assigned"]}
        members = (node for scope in self._scopes for node in scope["member"])
        names = (text(node) for node in members if start <= node.start_byte < end)
        return list(dict.fromkeys(n for n in names if n not in known and not n.startswith("__")))

    @cached_property
    def _bound(self) -> dict[int, set[str]]:
        bound: dict[int, set[str]] = defaultdict(set)
        for scope in self._scopes:
            bound[id(scope)] |= set(map(self._scoping.bound_name, scope.texts("bind")))
            bound[id(scope)] |= {text(_parameter(node)) for node in scope["parameter"]}
            bound[id(scope.outer or scope)] |= scope.texts("declare")
        return bound

    def _is_imported(self, node: Node) -> bool:
        imports = self._scopes[0]["import"]
        return any(each.start_byte <= node.start_byte < each.end_byte for each in imports)

    def _free_uses(self) -> Iterator[Node]:
        for scope in self._scopes:
            not_uses = {node.byte_range for capture in _NOT_USES for node in scope[capture]}
            visible = self._visible_from(scope)
            for node in scope["use"]:
                if node.byte_range not in not_uses and not self._scoping.is_markup(node):
                    name = text(node)
                    if not any(name in names for names in visible) and not self._is_imported(node):
                        yield node

    def _visible_from(self, scope: Scope) -> list[set[str]]:
        visible, outer = [self._bound[id(scope)]], scope.outer
        while outer is not None:
            is_class = outer.outer is not None and _CLASS.search(outer.node.type)
            if self._scoping.members_in_scope or not is_class:
                visible.append(self._bound[id(outer)])
            outer = outer.outer
        return visible


def self_names(symbol: Symbol) -> set[str]:
    """Give the names by which a method may refer to its receiver. In Go, it declares one."""
    receiver = parts(symbol.node.child_by_field_name("receiver"))
    return {field_text(receiver[0], "name")} if receiver else {"self", "this", "$this", "cls"}


def _parameter(node: Node) -> Node:
    return node.child_by_field_name("pattern") or node
