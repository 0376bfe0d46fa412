"""Work out what an expression or a type stands for, by scope. A guess is never an answer."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from docshift.syntax.bindings import Variable, dotted, key
from docshift.syntax.expressions import (
    Step,
    asserted_type,
    class_name,
    split_outside_brackets,
    steps,
)
from docshift.syntax.nodes import text
from docshift.syntax.symbols import Symbol
from docshift.workspace.evidence.files import File, Files, Place
from docshift.workspace.evidence.members import (
    MOST_ASSIGNMENTS,
    is_named,
    own_fields,
    own_methods,
    parts_as_one,
)
from docshift.workspace.evidence.names import Meaning, Names, full_name

_DEEPEST = 12  # variables and base classes that are worked out one for another
_NULLS = ("None", "null", "nil", "undefined")
_INFERRED = ("", "var")


class Resolver:
    def __init__(self, files: Files) -> None:
        self.files, self.names = files, Names(files)
        self._known: dict[object, list[Place | None]] = {}
        self._depth = 0

    def value(self, file: File, within: Symbol | None, chain: list[Step]) -> Place | None:
        """Give the class, instance or module that a chain of names and calls leads to."""
        place: Place | None = None
        for number, step in enumerate(chain):
            if number == 0 and step.name in file.bindings.rules.self:
                place = self.owner(file, within)
                static = file.bindings.has("static", within) or step.name == "cls"
                place = place and replace(place, instance=step.called or not static)
            elif place and step.name in file.bindings.rules.constructor_call:
                place = replace(place, instance=True)
            else:
                found = self.member(place, step) if place else self.name(file, within, step)
                results = [self._result(each, step) for each in found]
                place = results[0] if len(set(results)) == 1 else None
            if place is None:
                return None
        return place

    def type(self, file: File, within: Symbol | None, written: str) -> Place | None:
        name = class_name(written)
        if name == "Self":
            return self.owner(file, within)
        found = self.value(file, within, [Step(each) for each in dotted(name).split(".")])
        if found is None and "." in dotted(name) and "\\" not in name:
            namespace, _, last = dotted(name).strip(".").rpartition(".")
            found = only(self.names.in_namespace(namespace, last))
        is_type = found and found.name and (not found.instance or name in file.bindings.rules.self)
        return found if is_type else None

    def owner(self, file: File, symbol: Symbol | None) -> Place | None:
        """Give the class that `self` or `this` is an instance of, in a symbol's code."""
        bindings = file.bindings
        for each in bindings.around(symbol):
            outer = bindings.outer.get(key(each))
            if bindings.has("class", each):
                return Place.of(file, each)
            if outer and bindings.has("class", outer) and each.owner:
                return Place.of(file, outer)
            if each.owner:
                found = self.value(file, outer, steps(each.owner))
                return found or Place(file, each.owner)
            if each.node.type in bindings.rules.own_self:
                break
        return None

    def name(self, file: File, within: Symbol | None, step: Step) -> list[Place]:
        """List what a bare name may be. More than one is overloads, or an ambiguity."""
        bindings, implicit = file.bindings, file.parsed.language.scoping.members_in_scope
        if step.name.startswith("@"):
            owner = self.owner(file, within)
            return self.member(owner, Step(step.name[1:])) if owner else []
        if "\\" in step.name:
            return self.names.qualified(file, step.name)
        for scope in bindings.around(within):
            if bindings.has("class", scope):
                static = bindings.has("static", within)
                place = replace(Place.of(file, scope), instance=not static)
                if implicit and (found := self._member(place, step)) is not None:
                    return found
                constant = "global" in bindings.rules.modules and step.name[:1].isupper()
                if constant and (
                    found := self.names.in_namespace(full_name(file, scope), step.name)
                ):
                    return parts_as_one(found)
            elif (found := self._own(file, scope, step)) is not None:
                return found
        return self._settled(self.names.in_file(file, step.name), step)

    def member(self, place: Place, step: Step) -> list[Place]:
        if not place.name:
            return self._settled(self.names.in_module(place.file, step.name), step)
        return self._member(place, step) or []

    def lineage(self, place: Place) -> list[Place]:
        """List a class and its ancestors, each before its own bases, as far as they are certain."""
        return [each for each in self._once(place, partial(self._lineage, place)) if each]

    def _member(self, place: Place, step: Step) -> list[Place] | None:
        """Give None if nothing has the name, and no places if what has it is unknown."""
        found: list[Place] = []
        rules = place.file.bindings.rules
        for each in self.lineage(place):
            methods = own_methods(self.names, each, step.name)
            if rules.constructor_call:  # A class and its instances have separate methods.
                methods = [
                    m for m in methods if m.has("class") or m.has("static") != place.instance
                ]
            if rules.overloads:  # The name of a constructor means its class.
                methods = [m for m in methods if m.symbol and m.symbol.kind != "constructor"]
                if step.called:
                    found += methods
                    continue
                methods = [m for m in methods if m.has("class")]
            if methods:
                return methods
            if fields := own_fields(each, step.name):
                return self._settled([(each.file, fields)], step)
        return found or None

    def _own(self, file: File, function: Symbol, step: Step) -> list[Place] | None:
        bindings = file.bindings
        symbols = bindings.symbols.get((key(function), step.name), ())
        if step.called and bindings.rules.overloads and any(s.parent is None for s in symbols):
            return []  # An anonymous class has a method of that name.
        if inner := [Place.of(file, each) for each in symbols if is_named(each)]:
            return inner
        variables = bindings.variables.get((key(function), step.name))
        if not variables or (step.called and bindings.rules.overloads):
            return None
        return self._settled([(file, variables)], step)

    def _settled(self, meanings: list[Meaning], step: Step) -> list[Place]:
        """Put each variable's type in its place. Calling a variable leads nowhere."""
        found: list[Place | None] = []
        for each in meanings:
            if isinstance(each, Place):
                found.append(each)
            elif step.called:
                return []
            else:
                found += self._once(id(each[1][0]), partial(self._types, *each)) or [None]
        places = list(dict.fromkeys(place for place in found if place))
        return [] if None in found else parts_as_one(places)

    def _types(self, file: File, variables: list[Variable]) -> Iterator[Place | None]:
        """A declared type decides. Without one, every value that is assigned must agree."""
        stated = [(each.holder, each.type or asserted_type(text(each.value))) for each in variables]
        declared = [(holder, written) for holder, written in stated if written not in _INFERRED]
        if not declared and len(variables) >= MOST_ASSIGNMENTS:
            return
        types: list[Place | None] = []
        for holder, written in declared:
            found = self.type(file, holder, written)
            types.append(found and replace(found, instance=True))
        for each in [] if declared else variables:
            if each.value and each.value.type == "object":  # Its functions have it as their owner.
                types.append(Place(file, each.name))
            elif text(each.value) not in _NULLS and (each.value or not _is_field(file, each)):
                types.append(self.value(file, each.holder, steps(text(each.value))))
        yield types[0] if len(set(types)) == 1 else None

    def _result(self, place: Place, step: Step) -> Place | None:
        symbol = place.symbol
        if symbol is None or place.has("class") or place.instance:
            return replace(place, instance=place.instance or step.called)
        if (
            step.called == (symbol.kind == "property")
            and not place.file.parsed.language.results.implicit_return
        ):
            return None if step.called else place
        written = symbol.return_type
        if written.startswith("("):  # The first of several results
            written = split_outside_brackets(written[1:-1], ",")[0].rpartition(" ")[2]
        found = self.type(place.file, symbol, written) if written and not symbol.wrapped else None
        return found and replace(found, instance=True)

    def _lineage(self, place: Place) -> Iterator[Place | None]:
        bindings = place.file.bindings
        outer = bindings.outer.get(key(place.symbol))
        written = bindings.bases.get(key(place.symbol), []) if place.symbol else []
        if place.name in bindings.shapes and not place.symbol:
            written = split_outside_brackets(text(bindings.shapes[place.name]), "&")
        order = [place]
        for name in written:
            base = self.type(place.file, outer, name)
            if base is None and bindings.rules.ordered_bases:
                break
            order += self.lineage(base) if base and base != place else []
        yield from reversed(dict.fromkeys(reversed(order)))

    def _once(self, name: object, work: Callable[[], Iterator[Place | None]]) -> list[Place | None]:
        """Remember an answer. One that depends on itself, or on too long a chain, is empty."""
        if name not in self._known and self._depth < _DEEPEST:
            self._known[name] = []
            self._depth += 1
            self._known[name] = list(work())
            self._depth -= 1
        return self._known.get(name, [])


def only(places: list[Place]) -> Place | None:
    return places[0] if len(places) == 1 else None


def _is_field(file: File, variable: Variable) -> bool:
    return file.bindings.has("class", variable.holder)
