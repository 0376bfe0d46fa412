"""What the names of a file stand for: its imports, variables, fields and base classes.

The queries in `languages/bindings/` find them, and set each language's `Rules`.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import tree_sitter
from tree_sitter import Node, Query, QueryCursor

from docshift.syntax.expressions import split_outside_brackets
from docshift.syntax.nodes import text
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol

_ROLES = ("variable", "field", "stored", "member", "shape")
_Match = dict[str, Node]


@dataclass(frozen=True)
class Rules:
    """How a language resolves names. Each is the words that its query sets, or none."""

    modules: tuple[str, ...]  # an import names a "dotted" file, a "path", a "folder", a "namespace"
    self: tuple[str, ...] = ()
    super: tuple[str, ...] = ()
    own_self: tuple[str, ...] = ()  # types of node that do not share the `this` around them
    constructor_call: tuple[str, ...] = ()  # the class method that makes an instance
    overloads: tuple[str, ...] = ()  # methods may share a name
    ordered_bases: tuple[str, ...] = ()  # any base may hide the methods of a later one
    open_classes: tuple[str, ...] = ()  # other files may add methods to a class
    implicit_interfaces: tuple[str, ...] = ()  # a type implements one by having its methods
    nested_namespaces: tuple[str, ...] = ()  # code in `A.B` sees the names of `A`


@dataclass(frozen=True, slots=True)
class Import:
    module: str  # empty for an export of one of the file's own names
    name: str = ""  # empty for the module itself


@dataclass(slots=True)
class Variable:
    """One place where a name is declared or assigned."""

    name: str
    node: Node  # of the name
    holder: Symbol | None  # the innermost function or class around it
    type: str = ""
    value: Node | None = None
    object: str = ""  # what a field is assigned on, such as `self`


class Bindings:
    """Tables of a file. In their keys a function or class is its `key`, and the file is 0."""

    def __init__(self, parsed: Parsed) -> None:
        language = parsed.language
        self._language = language
        query, self.rules = _compile(language.grammar, language.queries)
        self._by_node = {symbol.node.id: symbol for symbol in parsed.symbols}
        self._spans = sorted(parsed.symbols, key=lambda s: (s.node.start_byte, -s.node.end_byte))
        self.package = ""
        self.imports: dict[str, list[Import]] = defaultdict(list)  # by alias, or under `*`
        self.exports: dict[str, list[Import]] = defaultdict(list)
        self.outer: dict[int, Symbol | None] = {}
        self.symbols: dict[tuple[int, str], list[Symbol]] = defaultdict(list)
        self.named: dict[str, list[Symbol]] = defaultdict(list)  # in any scope
        self.constructors: dict[int, list[Symbol]] = defaultdict(list)
        self.owned: dict[tuple[str, str], list[Symbol]] = defaultdict(list)  # by owner and name
        self.variables: dict[tuple[int, str], list[Variable]] = defaultdict(list)
        self.stores: dict[int, list[Variable]] = defaultdict(list)  # assignments to fields
        self.members: list[Variable] = []  # of object types
        self.shapes: dict[str, Node] = {}  # what each type alias stands for
        self.bases: dict[int, list[str]] = defaultdict(list)
        self.marks: set[tuple[str, int]] = set()  # "class", "interface" or "static", and a key
        self._field_stores: dict[int, dict[str, list[Variable]]] = {}
        self._read([{k: v[0] for k, v in m.items()} for _, m in _matches(query, parsed.root)])

    def has(self, mark: str, symbol: Symbol | None) -> bool:
        return (mark, key(symbol)) in self.marks

    def around(self, symbol: Symbol | None) -> list[Symbol]:
        """List a symbol and those that enclose it, the innermost first."""
        chain = []
        while symbol:
            chain.append(symbol)
            symbol = self.outer.get(key(symbol))
        return chain

    def field_stores(self, owner: Symbol) -> dict[str, list[Variable]]:
        """List where a class assigns each of its fields, its constructors first."""
        if key(owner) not in self._field_stores:
            found = self._field_stores[key(owner)] = {}
            for method in sorted([owner, *owner.members], key=lambda s: s.kind != "constructor"):
                for store in self.stores.get(key(method), ()):
                    if store.object in self.rules.self or text(store.node).startswith("@"):
                        found.setdefault(store.name, []).append(store)
        return self._field_stores[key(owner)]

    def _read(self, matches: list[_Match]) -> None:
        placed: list[tuple[Node, str, _Match]] = []
        for match in matches:
            self.marks |= {(m, match[m].id) for m in ("class", "interface", "static") if m in match}
            if "package" in match:
                self.package = self.package or dotted(text(match["package"]))
            elif match.keys() & {"module", "name"}:
                self._add_import(match)
            elif "parameter" in match and match["parameter"].type == "identifier":
                placed.append((match["parameter"], "variable", {}))
            roles = (*_ROLES, "base", "bases", "mixin")
            placed += [(match[role], role, match) for role in roles if role in match]
        placed += [(symbol.node, "symbol", {}) for symbol in self._spans]
        placed.sort(key=lambda each: (each[0].start_byte, -each[0].end_byte))
        stack: list[Symbol] = []
        seen: dict[tuple[int, str], Variable] = {}
        for node, role, match in placed:
            while stack and stack[-1].node.end_byte <= node.start_byte:
                stack.pop()
            holder = stack[-1] if stack else None
            if role == "symbol":
                stack.append(self._add_symbol(self._by_node[node.id], holder))
            elif role not in _ROLES:
                self._add_bases(node, role, holder)
            else:  # Several patterns may each tell something about one name.
                if (variable := seen.get((node.id, role))) is None:
                    variable = Variable(text(node).lstrip(":@"), node, holder)
                    seen[node.id, role] = variable
                    self._add_variable(variable, role, match)
                variable.type = variable.type or text(match.get("type"))
                variable.value = variable.value or match.get("value")

    def _add_symbol(self, symbol: Symbol, outer: Symbol | None) -> Symbol:
        self.outer[key(symbol)] = outer
        self.named[symbol.name].append(symbol)
        if symbol.kind == "constructor" and symbol.parent and symbol.parent.kind == "class":
            self.constructors[key(symbol.parent)].append(symbol)
        if symbol.owner and not (outer and outer.name == symbol.owner and self.has("class", outer)):
            self.owned[symbol.owner, symbol.name].append(symbol)
        else:
            self.symbols[key(outer), symbol.name].append(symbol)
        return symbol

    def _add_bases(self, node: Node, role: str, holder: Symbol | None) -> None:
        written = re.sub(r"\b(?:extends|implements)\b|^:(?!:)", ",", text(node))
        names = [name for name in split_outside_brackets(written, ",") if name]
        if role == "mixin":  # Its methods come before those of the base class.
            self.bases[key(holder)][:0] = names
        elif holder:
            self.bases[key(holder)] += names

    def _add_variable(self, variable: Variable, role: str, match: _Match) -> None:
        if role == "stored":
            variable.object = text(match.get("object"))
            self.stores[key(variable.holder)].append(variable)
        elif role == "member":
            self.members.append(variable)
        elif role == "shape":
            self.shapes[variable.name] = match["value"]
        else:  # A `field` is declared within a member, as a constructor's parameter can be.
            holder = self.outer.get(key(variable.holder)) if role == "field" else variable.holder
            self.variables[key(holder), variable.name].append(variable)

    def _add_import(self, match: _Match) -> None:
        module = text(match.get("module")).strip("'\"`")
        name = "default" if "default" in match else text(match.get("name"))
        alias = self._language.scoping.bound_name(text(match.get("alias"))) or name
        alias = "*" if "wildcard" in match else "default" if "main" in match else alias
        table = (self.exports if "export" in match else self.imports)[alias]
        if Import(module, name) not in table:
            table.append(Import(module, name))


def key(symbol: Symbol | None) -> int:
    return symbol.node.id if symbol else 0


def dotted(name: str) -> str:
    return re.sub(r"\\|::", ".", name)


def _matches(query: Query, root: Node) -> list[tuple[int, dict[str, list[Node]]]]:
    return [(n, {k: v for k, v in m.items() if v}) for n, m in QueryCursor(query).matches(root)]


@cache
def _compile(grammar: tree_sitter.Language, names: tuple[str, ...]) -> tuple[Query, Rules]:
    folder = Path(__file__).parent / "languages" / "bindings"
    query = Query(grammar, "\n".join((folder / name).read_text("utf-8") for name in names))
    settings = query.pattern_settings(0)
    return query, Rules(**{name: tuple((words or "").split()) for name, words in settings.items()})
