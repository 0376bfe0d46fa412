"""Trace a value to where it comes from: a parameter, the receiver, an assignment or outside."""

from functools import lru_cache

from tree_sitter import Node

from docshift.analysis.english.bindings import Binding, Bindings
from docshift.analysis.english.expressions import Expression, read
from docshift.analysis.names import self_names
from docshift.syntax.language import Language
from docshift.syntax.nodes import field_text, parts, text
from docshift.syntax.symbols import Param, Symbol

_LENGTHS = ("len", "length", "size", "count", "strlen")
_FIELDS = ("field_declaration", "public_field_definition", "property_declaration")

_bindings_of = lru_cache(maxsize=4)(Bindings)


class Values:
    """What the names in one function stand for."""

    def __init__(self, language: Language, symbol: Symbol) -> None:
        self._language = language
        self._symbol = symbol
        self._bindings = _bindings_of(symbol.node)
        self._params = {p.name.lstrip("$"): p for top in symbol.params for p in _leaves(top)}
        self._selves = self_names(symbol)

    def is_self(self, value: Expression | None) -> bool:
        return value is not None and value.kind == "name" and value.name in self._selves

    def is_module(self, value: Expression) -> bool:
        """Whether a receiver is a module or a class, such as `os.path`, `strings` or `Objects`."""
        if value.node.type == "predefined_type":
            return True
        root = value.of if value.kind == "member" and value.of else value
        if not self.is_free(root) or root.name.startswith(("@", "_")) or root.name.isupper():
            return False
        return root.name[:1].isupper() or not self._language.scoping.members_in_scope

    def param(self, value: Expression) -> Param | None:
        return self._params.get(value.name.lstrip("$")) if value.kind == "name" else None

    def binding(self, value: Expression) -> Binding | None:
        return self._bindings.reaching(value.node) if value.kind == "name" else None

    def followed(self, value: Expression) -> Expression:
        """Replace a local variable with the expression that was assigned to it."""
        for _ in range(3):
            binding = self.binding(value)
            if not binding or not binding.value or binding.place is not None or self.param(value):
                break
            value = read(binding.value)
            if binding.key:
                return Expression("member", binding.key, binding.node, value)
        return value

    def source(self, value: Expression) -> Expression | None:
        """Give the call whose result, or one of whose results, a value is."""
        if self.param(value):
            return None
        binding = self.binding(value)
        found = read(binding.value) if binding and binding.value and not binding.key else value
        return found if found.kind == "call" or (found.of and found.name == "first") else None

    def measured(self, value: Expression) -> Expression | None:
        """Give `items` for `len(items)`, `items.length` or `items.size()`."""
        if value.kind not in ("call", "member") or value.name.lower() not in _LENGTHS:
            return None
        if value.of is None:
            return value.operands[0] if len(value.operands) == 1 else None
        is_field = value.kind == "member" and (self.is_self(value.of) or value.name == "count")
        return None if value.operands or is_field else value.of

    def may_have_changed(self, value: Expression) -> bool:
        return self._bindings.may_have_changed(value.node)

    def has_param(self, name: str) -> bool:
        return name in self._params

    def type_of(self, value: Expression) -> str:
        """Give the declared or evident type of a parameter or of a field."""
        if param := self.param(value):
            may_be_null = param.optional and param.default in ("", "None", "null", "nil")
            declared = param.type or param.evident_type
            return f"{declared} | None" if declared and may_be_null else declared
        owner = self._symbol.parent
        if not owner or not (self.is_self(value.of) or self.is_free(value)):
            return ""
        return _field_types(owner.node).get(value.name, owner.attribute_type(value.name))

    def is_free(self, value: Expression) -> bool:
        """Whether a name comes from the class, the module or an import."""
        if value.kind != "name" or self.param(value) or self.is_self(value):
            return False
        outer = self._symbol.parent
        if outer and outer.kind not in ("class", "namespace") and not value.name[:1].isupper():
            return False  # It may be a local variable of the enclosing function.
        return value.name.startswith("@") or text(value.node) not in self._bindings


@lru_cache(maxsize=4)
def _field_types(owner: Node) -> dict[str, str]:
    types: dict[str, str] = {}
    for member in parts(owner.child_by_field_name("body")):
        if member.type in _FIELDS:
            name = field_text(member.child_by_field_name("declarator") or member, "name")
            types.setdefault(name, field_text(member, "type").lstrip(": "))
    return types


def _leaves(param: Param) -> list[Param]:
    return [leaf for child in param.children for leaf in _leaves(child)] or [param]
