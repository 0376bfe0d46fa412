"""Choose the one definition that a call runs, and the methods that a method overrides."""

import re
from dataclasses import dataclass

from docshift.analysis.facts import Call
from docshift.syntax.bindings import key
from docshift.syntax.expressions import Step, steps
from docshift.syntax.nodes import field_text
from docshift.syntax.symbols import Symbol
from docshift.workspace.evidence.files import File, Place
from docshift.workspace.evidence.members import own_methods
from docshift.workspace.evidence.resolver import Resolver, only


@dataclass(frozen=True)
class Callee:
    place: Place  # a function, or the class that the call makes an instance of
    taker: Place | None  # the function, constructor or record that takes the arguments
    arguments: tuple[tuple[str, str], ...]  # without a `self` that is passed by hand


def resolve_call(resolver: Resolver, file: File, caller: Symbol, call: Call) -> Callee | None:
    rules, step, arguments = file.bindings.rules, Step(call.name, called=True), call.arguments
    chain, owner = steps(call.receiver), resolver.owner(file, caller)
    ancestors = resolver.lineage(owner)[1:] if owner else []
    receiver, constructing = None, caller.kind == "constructor"
    if not call.receiver and call.name in rules.super:
        found = ancestors[:1] if constructing else overridden(resolver, file, caller)[:1]
        found = [each for each in found if not each.has("interface")]
    elif not call.receiver and call.name in rules.self:
        found = [owner] if owner else []
    elif not call.receiver:
        found = resolver.name(file, caller, step)
    elif len(chain) == 1 and chain[0].name in rules.super:
        found = [
            method for each in ancestors for method in own_methods(resolver.names, each, call.name)
        ]
        found = found if rules.overloads else found[:1]
    elif receiver := resolver.value(file, caller, chain):
        makes = call.name in rules.constructor_call and not receiver.instance
        found = [receiver] if makes and receiver.has("class") else resolver.member(receiver, step)
    else:
        return None
    types = [_declared_type(file, caller, code) for _, code in arguments]
    place = _chosen(found, types) if rules.overloads else only(found)
    if place is None or place.symbol is None or place.symbol.kind in ("property", "setter"):
        return None
    if place.has("class"):
        return Callee(place, _constructor(resolver, place, types), arguments)
    unbound = receiver and receiver.name and not receiver.instance
    if unbound and re.match(r"\(\s*self\b", field_text(place.symbol.node, "parameters")):
        arguments = arguments[1:]
    return Callee(place, place, arguments)


def overridden(resolver: Resolver, file: File, method: Symbol) -> list[Place]:
    """List the methods that a method overrides or implements, the nearest first."""
    bindings = file.bindings
    owner = resolver.owner(file, method) if method.owner else None
    if not owner or method.kind == "constructor" or bindings.has("class", method):
        return []
    rules, static, found = bindings.rules, bindings.has("static", method), []
    if rules.overloads and static:
        return []
    ancestors = resolver.lineage(owner)[1:]
    if rules.implicit_interfaces:
        ancestors += _implemented(resolver, owner, method)
    for ancestor in ancestors:
        same = [
            each
            for each in own_methods(resolver.names, ancestor, method.name)
            if each.symbol
            and (each.symbol.kind == "setter") == (method.kind == "setter")
            and each.has("static") == static
            and not each.has("class")
        ]
        if rules.overloads or rules.implicit_interfaces:
            exact = [each for each in same if _types(each) == _types(Place.of(file, method))]
            same = exact or [each for each in same if _fills_in(method, each, ancestor)]
        found += same if len(same) == 1 else []
    return found


def only_implementation(resolver: Resolver, declared: Place) -> Place | None:
    """Find the one method outside the tests that implements an interface's."""
    owner = resolver.owner(declared.file, declared.symbol)
    if not (owner and owner.has("interface")):
        return None
    return only(
        [
            Place.of(file, symbol)
            for file in resolver.files.defining(declared.name, None, abstract=False)
            for symbol in file.bindings.named.get(declared.name, ())
            if declared in overridden(resolver, file, symbol)
        ]
    )


def _implemented(resolver: Resolver, owner: Place, method: Symbol) -> list[Place]:
    """List the interfaces of a type's package that have a method, and no other that it lacks."""

    def has(wanted: Symbol, file: File) -> bool:
        ours = only(resolver.member(owner, Step(wanted.name, called=True)))
        returned = ours.symbol.return_type if ours and ours.symbol else ""
        return bool(ours and _types(ours) == _types(Place.of(file, wanted))) and (
            bool(returned) == bool(wanted.return_type)
        )

    found = []
    for file in resolver.files.defining(method.name, None, str(owner.file.folder), abstract=True):
        for symbol in file.parsed.symbols:
            place = Place.of(file, symbol)
            if place.has("interface") and own_methods(resolver.names, place, method.name):
                wanted = [
                    (m, p.file)
                    for p in resolver.lineage(place)
                    if p.symbol
                    for m in p.symbol.members
                ]
                found += [place] if place != owner and all(has(*each) for each in wanted) else []
    return found


def _types(function: Place) -> list[str]:
    """Give the types of a function's parameters, without their type arguments."""
    params = function.symbol.params if function.symbol else ()
    return [_erased(param.type) + param.prefix for param in params]


def _erased(written: str) -> str:
    return re.sub(r"<.*>|\s|\?", "", written)


def _fills_in(method: Symbol, other: Place, ancestor: Place) -> bool:
    """Whether a method's types differ from another's only where that has a type parameter."""
    if not (other.symbol and ancestor.symbol) or len(method.params) != len(other.symbol.params):
        return False
    open_types = (*ancestor.symbol.type_params, *other.symbol.type_params)
    pairs = zip(method.params, other.symbol.params, strict=True)
    return all(_erased(b.type) == _erased(a.type) or b.type in open_types for a, b in pairs)


def _declared_type(file: File, caller: Symbol, code: str) -> str:
    variables = file.bindings.variables.get((key(caller), code), ())
    types = {_erased(variable.type) for variable in variables}
    return types.pop() if len(types) == 1 else ""


def _chosen(overloads: list[Place], types: list[str]) -> Place | None:
    """Choose by the number of arguments, and then by their declared types if all are known."""
    fitting: dict[object, Place] = {}
    for each in overloads:
        params = each.symbol.params if each.symbol else ()
        required = sum(not (param.optional or param.prefix) for param in params)
        most = len(types) if any(param.prefix for param in params) else len(params)
        if each.has("class"):
            fitting[each] = each
        elif required <= len(types) <= most:
            fitting.setdefault(tuple(_types(each)), each)  # An override hides what it overrides.
    return only(list(fitting.values())) or (fitting.get(tuple(types)) if all(types) else None)


def _constructor(resolver: Resolver, made: Place, types: list[str]) -> Place | None:
    overloads = made.file.bindings.rules.overloads
    for each in [made] if overloads else resolver.lineage(made):
        constructors = each.file.bindings.constructors.get(key(each.symbol), ())
        if found := [Place.of(each.file, m) for m in constructors]:
            return _chosen(found, types) if overloads else only(found)
        if each.symbol and each.symbol.params:  # A record takes its bases' fields first.
            return each if resolver.lineage(each) == [each] else None
    return None
