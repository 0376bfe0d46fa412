"""Find the file or folder that an import names."""

import posixpath
import re
import sys
from contextlib import suppress
from pathlib import PurePosixPath

from docshift.errors import SourceError
from docshift.syntax.languages import LANGUAGES
from docshift.syntax.source import read_bytes
from docshift.workspace.evidence.files import File, Files
from docshift.workspace.index import queries


def module_file(files: Files, importer: File, module: str) -> File | None:
    """Give an imported file, or one of an imported folder. A dependency has none."""
    find = _FINDERS.get(importer.bindings.rules.modules[0])
    paths = find(files, importer, module) if find else []
    return files.open(paths[0]) if paths else None


def submodule_file(files: Files, package: File, name: str) -> File | None:
    is_package = PurePosixPath(package.path).stem == "__init__"
    return module_file(files, package, f".{name}") if is_package else None


def _upward(importer: File) -> list[PurePosixPath]:
    return [importer.folder, *importer.folder.parents]


def _dotted(files: Files, importer: File, module: str) -> list[str]:
    """An absolute name starts from a folder that is no package, as the entries of a path are."""
    rest, folders = module.lstrip("."), _upward(importer)
    names = rest.split(".")
    if dots := len(module) - len(rest):
        stems = [folder.joinpath(*names) for folder in folders[dots - 1 : dots]]
    elif names[0] in sys.stdlib_module_names:
        return []
    else:
        packages = files.indexed([str(folder / "__init__.py") for folder in folders])
        roots = [folder for folder in folders if str(folder / "__init__.py") not in packages]
        stems = [root.joinpath(inner, *names) for root in roots for inner in ("", "src")]
        if "__init__.py" in packages and names[0] == files.workspace.root.name:
            stems.append(PurePosixPath(*names[1:]))
    endings = ("/__init__.py", ".py", ".pyi") if rest else ("/__init__.py",)
    return files.indexed([posixpath.normpath(f"{stem}{end}") for stem in stems for end in endings])


def _path(files: Files, importer: File, module: str) -> list[str]:
    """`@/` and `~/` are the usual aliases of a project's source folder, and no package's name."""
    if module.startswith("."):
        stems = [importer.folder / module]
    elif module.startswith(("@/", "~/", "src/")):
        rest = module.partition("/")[2]
        folders = _upward(importer)
        sources = [folder for folder in folders if folder.name == "src"]
        stems = [folder / rest for folder in sources or folders[::-1]]
    else:
        return []
    family = importer.parsed.language.family
    suffixes = [each for other in LANGUAGES if other.family == family for each in other.suffixes]
    endings = [*suffixes, ".d.ts", *(f"/index{suffix}" for suffix in suffixes)]
    paths = []
    for stem in map(str, stems):  # TypeScript imports `a.ts` as `a.js`.
        paths += [stem, *(re.sub(r"\.[cm]?jsx?$", "", stem) + ending for ending in endings)]
    return files.indexed(list(map(posixpath.normpath, paths)))


def _folder(files: Files, importer: File, module: str) -> list[str]:
    """The nearest `go.mod` gives the import path of its own folder."""
    for folder in _upward(importer):
        if manifest := files.inside(str(folder / "go.mod")):
            with suppress(SourceError):
                named = re.search(rb'(?m)^module\s+"?([^\s"]+)', read_bytes(manifest))
                prefix = named[1].decode(errors="replace") if named else ""
                if prefix and f"{module}/".startswith(f"{prefix}/"):
                    inner = folder / module.removeprefix(prefix).lstrip("/")
                    family = importer.parsed.language.family
                    return queries.paths_in_folder(files.workspace.index, str(inner), family)
            break
    return []


_FINDERS = {"dotted": _dotted, "path": _path, "folder": _folder}
