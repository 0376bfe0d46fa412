"""What a name means at the top level of a file: its own, an imported one, or its package's."""

from docshift.syntax.bindings import Import, Variable, dotted
from docshift.syntax.nodes import field_text
from docshift.syntax.symbols import Symbol
from docshift.workspace.evidence.files import File, Files, Place
from docshift.workspace.evidence.modules import module_file, submodule_file

# A definition, or a variable whose type is still to be worked out.
Meaning = Place | tuple[File, list[Variable]]
_MOST_FILES = 40  # that are followed through imports for one name


class Names:
    def __init__(self, files: Files) -> None:
        self.files = files

    def in_file(self, file: File, name: str) -> list[Meaning]:
        """List what a name may mean to the code of a file."""
        return self._top(file, name, set(), exported=False)

    def in_module(self, file: File, name: str) -> list[Meaning]:
        """List what `module.name` may mean to another file."""
        return self._top(file, name, set(), exported=True)

    def in_namespace(self, namespace: str, name: str) -> list[Place]:
        """Find what has a full name such as `app.store.Cache`, or `app.store.Cache.get`."""
        found, whole = [], f"{namespace}.{name}".lstrip(".")
        for owner in dict.fromkeys(("", namespace.rpartition(".")[2])):
            for file in self.files.defining(name, owner):
                named = (s for s in file.bindings.named.get(name, ()) if s.owner == owner)
                found += [Place.of(file, s) for s in named if full_name(file, s) == whole]
        return list(dict.fromkeys(found))

    def qualified(self, file: File, name: str) -> list[Place]:
        """Find a name with backslashes, which starts at the root, an import or the namespace."""
        first, *middle, last = name.split("\\")
        imported, package = file.bindings.imports.get(first), file.bindings.package
        start = [imported[0].module, imported[0].name] if imported else [package, first]
        namespace = ".".join(filter(None, [*(start if first else ()), *middle]))
        return self.in_namespace(dotted(namespace), last)

    def _top(
        self, file: File, name: str, seen: set[tuple[str, str, bool]], exported: bool
    ) -> list[Meaning]:
        if (file.path, name, exported) in seen or len(seen) > _MOST_FILES:
            return []
        seen.add((file.path, name, exported))
        bindings = file.bindings
        if exported and (exports := bindings.exports.get(name)):
            return [each for one in exports for each in self._imported(file, one, seen)]
        if own := _declared(file, name, exported):
            return own
        if imports := bindings.imports.get(name):
            found = [self._imported(file, one, seen) for one in imports]
            return [each for one in found for each in one] if all(found) else []
        if variables := bindings.variables.get((0, name)):
            return [(file, variables)]
        if neighbours := self._in_package(file, name):
            return list(neighbours)
        if exported and (submodule := submodule_file(self.files, file, name)):
            return [Place(submodule)]
        wildcards = bindings.imports.get("*", [])
        wildcards = wildcards + bindings.exports.get("*", []) if exported else wildcards
        imported = (self._imported(file, Import(one.module, name), seen) for one in wildcards)
        return [each for one in imported for each in one]

    def _imported(self, file: File, one: Import, seen: set[tuple[str, str, bool]]) -> list[Meaning]:
        if "namespace" in file.bindings.rules.modules:
            return list(self.in_namespace(dotted(one.module), one.name))
        if not one.module:
            return self._top(file, one.name, seen, exported=False)
        module = module_file(self.files, file, one.module)
        found = self._top(module, one.name, seen, exported=True) if module and one.name else []
        if module and not found and one.name in ("", "default"):
            return [Place(module)]
        if not found and one.name and "dotted" in file.bindings.rules.modules:
            joint = "" if one.module.endswith(".") else "."
            module = module_file(self.files, file, one.module + joint + one.name)
            return [Place(module)] if module else []
        return found

    def _in_package(self, file: File, name: str) -> list[Place]:
        rules, package = file.bindings.rules, file.bindings.package
        if "folder" in rules.modules:
            others = self.files.defining(name, "", str(file.folder))
            peers = (other for other in others if other.bindings.package == package)
            return [Place.of(f, s) for f in peers for s in f.bindings.symbols.get((0, name), ())]
        if not file.parsed.language.scoping.folder_in_scope:
            return []
        while not (found := self.in_namespace(package, name)) and package:
            if not rules.nested_namespaces:
                break
            package = package.rpartition(".")[0]
        return found


def full_name(file: File, symbol: Symbol) -> str:
    """Give a symbol's name after those of its package and classes, with dots between them."""
    bindings = file.bindings
    names = [dotted(field_text(each.node, "name")) for each in bindings.around(symbol)[::-1]]
    return ".".join(filter(None, [bindings.package, *names[:-1], names[-1] or symbol.name]))


def _declared(file: File, name: str, exported: bool) -> list[Meaning]:
    bindings = file.bindings
    kinds = ("callback",) if exported else ("callback", "member")  # `module.exports = { f() {} }`
    symbols = [s for s in bindings.symbols.get((0, name), ()) if s.kind not in kinds]
    if symbols:
        return [Place.of(file, symbol) for symbol in symbols]
    return [Place(file, name)] if name in bindings.shapes else []
