"""What a class has itself, without what it inherits."""

from docshift.syntax.bindings import Variable, key
from docshift.syntax.symbols import Symbol
from docshift.workspace.evidence.files import Place
from docshift.workspace.evidence.names import Names, full_name

MOST_ASSIGNMENTS = 100  # of one name. With this many, some may be unread.


def own_methods(names: Names, place: Place, name: str) -> list[Place]:
    """List a class's functions and classes of some name."""
    file, bindings = place.file, place.file.bindings
    symbols = bindings.symbols.get((key(place.symbol), name), []) if place.has("class") else []
    symbols = [each for each in symbols if each.parent is place.symbol and is_named(each)]
    found = [Place.of(file, s) for s in symbols + bindings.owned.get((place.name, name), [])]
    if place.symbol and bindings.rules.open_classes and not place.has("interface"):
        if "folder" in bindings.rules.modules:
            for other in names.files.defining(name, place.name, str(file.folder)):
                owned = other.bindings.owned.get((place.name, name), ())
                found += [Place.of(other, symbol) for symbol in owned]
        else:
            found += names.in_namespace(full_name(file, place.symbol), name)
    return list(dict.fromkeys(found))


def own_fields(place: Place, name: str) -> list[Variable]:
    """List where a class declares a field, and then where its methods assign it."""
    bindings = place.file.bindings
    if place.symbol is None:
        return []
    stores = bindings.field_stores(place.symbol).get(name, [])
    return bindings.variables.get((key(place.symbol), name), []) + stores[:MOST_ASSIGNMENTS]


def parts_as_one(places: list[Place]) -> list[Place]:
    """Give one for the parts of a partial or reopened class, a documented one if there is any."""
    if not all(p.has("class") and p.file.bindings.rules.open_classes for p in places):
        return places
    names = {(full_name(p.file, p.symbol), p.symbol.type_params) for p in places if p.symbol}
    documented = [place for place in places if place.symbol and place.symbol.doc]
    return (documented or places)[:1] if len(names) == 1 else places


def is_named(symbol: Symbol) -> bool:
    """Whether it has a name in its scope, unlike a function in an object literal."""
    return symbol.kind != "callback"
