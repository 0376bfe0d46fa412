"""Comments that are about a parameter or a result because they are on the field that holds it."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from docshift.analysis.facts import Facts
from docshift.analysis.field_comments import comment_on
from docshift.syntax.bindings import key
from docshift.syntax.expressions import split_outside_brackets, steps
from docshift.syntax.nodes import text
from docshift.syntax.symbols import Param, Symbol
from docshift.workspace.evidence.docs import Docs, entry_text
from docshift.workspace.evidence.files import File, Place
from docshift.workspace.evidence.members import own_fields
from docshift.workspace.evidence.resolver import Resolver

_COMPONENT = re.compile(r"(?s)(?:React\.)?(?:FC|FunctionComponent|forwardRef|memo)<(.*?)>(?:\(|$)")
_WITH_CHILDREN = re.compile(r"(?s)(?:React\.)?(?:PropsWithChildren|Readonly|Partial)<(.*)>")
_TYPE_PARTS = ("object_type", "intersection_type", "parenthesized_type")


class Fields:
    def __init__(self, resolver: Resolver, docs: Docs, file: File, symbol: Symbol) -> None:
        self._resolver, self._docs, self._file, self._symbol = resolver, docs, file, symbol

    def of_param(self, param: Param) -> Iterator[str]:
        """Give the comment on a parameter, and then on the one field that it is stored in."""
        file, function = self._file, self._symbol.function
        bindings, spellings = file.bindings, (param.name, f"${param.name}")
        variables = [v for n in spellings for v in bindings.variables.get((key(function), n), ())]
        if variables and function.node.child_by_field_name("parameters"):  # not as in `x => 1`
            yield comment_on(file.parsed, variables[0].node)
        stores = [s for s in bindings.stores.get(key(function), ()) if text(s.value) in spellings]
        if len(stores) == 1 and len(variables) == 1:  # It is not assigned anew.
            store = stores[0]
            if owner := self._holder(store.object, text(store.node)):
                yield self._docs.on_field(owner, store.name)
                yield self._class_entry(owner, store.name)

    def of_result(self, facts: Facts) -> Iterator[str]:
        """Give the comment on the field that a getter returns."""
        values = {each.value for each in facts.exits if each.kind == "return"}
        chain = steps(values.pop()) if len(values) == 1 else []
        if len(chain) not in (1, 2) or any(step.called for step in chain):
            return
        if facts.changes or facts.calls or self._symbol.params:
            return
        name = chain[-1].name
        if owner := self._holder(chain[0].name if len(chain) == 2 else "", name):
            yield self._docs.on_field(owner, name.lstrip("@"))
            yield self._class_entry(owner, name.lstrip("@"))

    def of_key(self, param: Param, name: str) -> str:
        """Give the comment on the member of a destructured parameter's declared type."""
        file, symbol = self._file, self._symbol.function
        signature = symbol.node.child_by_field_name("parameters")
        for member in file.bindings.members:
            if member.holder is not symbol or member.name != name:
                continue
            whole = _whole_type(member.node)
            inline = signature and whole.end_byte < signature.end_byte
            if inline and whole.parent and len(symbol.params) == 1:
                declares = whole.parent.parent
                if declares and declares.parent == signature:
                    return comment_on(file.parsed, member.node)
        written = param.type or (self._props_type() if param is symbol.params[0] else "")
        for part in split_outside_brackets(written, "&"):
            wrapped = _WITH_CHILDREN.fullmatch(part)
            declared = self._resolver.type(file, symbol, wrapped[1] if wrapped else part)
            for each in self._resolver.lineage(declared) if declared else ():
                if found := self._on_member(each, name):
                    return found
        return ""

    def _on_member(self, declared: Place, name: str) -> str:
        if declared.symbol:
            return self._docs.on_field(declared, name)
        bindings = declared.file.bindings
        shape = bindings.shapes.get(declared.name)
        found = (m for m in bindings.members if m.name == name and _whole_type(m.node) == shape)
        return next((comment_on(declared.file.parsed, member.node) for member in found), "")

    def _props_type(self) -> str:
        """Give `Props` for a component declared as `FC<Props>` or `forwardRef<Element, Props>`."""
        bindings, symbol = self._file.bindings, self._symbol
        outer = bindings.outer.get(key(symbol))
        for variable in bindings.variables.get((key(outer), symbol.name), ()):
            if found := _COMPONENT.match(variable.type or text(variable.value)):
                return split_outside_brackets(found[1], ",")[-1]
        return ""

    def _holder(self, written: str, name: str) -> Place | None:
        """Give the class whose field is named, on `self`, on a new instance or with no object."""
        file, function = self._file, self._symbol.function
        owner = self._resolver.owner(file, function)
        if written:
            found = self._resolver.value(file, function, steps(written))
            return found if found and (found == owner or not found.instance) else None
        implicit = (
            file.bindings.rules.overloads and (key(function), name) not in file.bindings.variables
        )
        return owner if implicit or name.startswith("@") else None

    def _class_entry(self, owner: Place, name: str) -> str:
        """Give what a class's doc says of the constructor's parameter that a field is set to."""
        doc = self._docs.by_a_person(owner)
        stored = [each for each in own_fields(owner, name) if each.object]
        given = [text(s.value) for s in stored if s.holder and s.holder.kind == "constructor"]
        return entry_text(doc.params, given[0]) if doc and len(given) == 1 else ""


def _whole_type(member: Node) -> Node:
    """Give the type that a member is directly part of, such as `Base & { size: number }`."""
    node = member.parent or member
    while node.parent and node.parent.type in _TYPE_PARTS:
        node = node.parent
    return node
