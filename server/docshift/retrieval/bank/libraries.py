"""Public code that a workspace already depends on, for when it has too few docs of its own."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from docshift.config import UNREADABLE, parse_toml, read_within
from docshift.retrieval.search import Hit
from docshift.syntax.languages import BY_NAME, BY_SUFFIX
from docshift.workspace.discovery.domain import Domain
from docshift.workspace.discovery.scan import is_test_path, scan

_FILES_PER_PACKAGE = 40
_PACKAGES = 12
_STARTERS = Path(__file__).with_name("starters") / "starter.js"
STARTER_FAMILY = BY_SUFFIX[_STARTERS.suffix].family


@dataclass(frozen=True)
class Library:
    """Some files of the bank. Libraries with the same `group` and `root` hold the same files."""

    root: Path
    group: str
    paths: list[str]


def libraries(
    domain: Domain, own_paths: list[str], family: str, installed: bool
) -> Iterator[Library]:
    """List the bank for a family of languages, leaving out any copy of the workspace itself.

    Installed packages may be private, so they are included only if `installed` is set.
    """
    own, language = _own_names(domain, own_paths), BY_NAME[family]
    if installed and (manager := language.ecosystem.package_manager):
        yield from _dependencies(domain.root, manager, own)
    if standard := language.ecosystem.standard_library:
        root = standard.find_root()
        clashes = sorted({name.partition("/")[0] for name in standard.modules} & own)
        modules = [name for name in standard.modules if name.partition("/")[0] not in clashes]
        paths = [module + language.suffixes[0] for module in modules]
        if not root.is_relative_to(domain.root):
            present = [path for path in paths if (root / path).is_file()]
            yield Library(root, f"bank without {clashes}", present)


def starters() -> Library:
    """Give the examples of last resort. They are JavaScript, and serve every language."""
    return Library(_STARTERS.parent, "bank", [_STARTERS.name])


def without_own_code(hits: list[Hit], domain: Domain, own_paths: list[str]) -> list[Hit]:
    """Leave out a corpus's copy of the workspace, known by its repo or by its top folder."""
    own = _own_names(domain, own_paths) - {"src", "lib"}
    return [
        hit for hit in hits if own.isdisjoint(map(_normalized, hit.example.path.split("/")[1:3]))
    ]


def _own_names(domain: Domain, paths: list[str]) -> set[str]:
    """Name everything that the workspace could be installed as."""
    names = {domain.repo, domain.root.name, _manifest(domain.root).get("name", "")}
    names.add(_project(domain.root).get("name", ""))
    packages = {path.rpartition("/")[0] for path in paths if path.endswith("/__init__.py")}
    for package in packages:
        parent, _, name = package.rpartition("/")
        if parent not in packages:
            names |= {name, package.partition("/")[0]}
    names |= {Path(path).stem for path in paths if re.fullmatch(r"(src/)?\w+\.py", path)}
    for folder in {"/".join(path.split("/")[:depth]) for path in paths for depth in (1, 2)}:
        names.add(_manifest(domain.root / folder).get("name", ""))  # a monorepo's packages
    return {_normalized(str(name)) for name in names}


def _normalized(name: str) -> str:
    return name.lower().replace("-", "_")


def _manifest(folder: Path) -> dict[str, Any]:
    with suppress(*UNREADABLE, TypeError):
        return dict(json.loads(read_within(folder, folder / "package.json")))
    return {}


def _project(root: Path) -> dict[str, Any]:
    with suppress(*UNREADABLE, TypeError):
        return dict(parse_toml(read_within(root, root / "pyproject.toml")).get("project", {}))
    return {}


def _pip_packages(root: Path) -> tuple[Path | None, list[str]]:
    active = os.environ.get("VIRTUAL_ENV")
    environments = [path for name in (".venv", "venv") if _inside(path := root / name, root)]
    environments += [Path(active)] if active else []
    patterns = ("lib/python*/site-packages", "Lib/site-packages")
    found = (site for env in environments for each in patterns for site in env.glob(each))
    store = next((site for site in found if _inside(site, site.parents[1])), None)
    declared = [re.split(r"[^\w-]", d)[0] for d in _listed(_project(root), "dependencies")]
    names = [_normalized(name) for name in declared]
    if store and not names:
        names = sorted(path.parent.name for path in store.glob("[a-z]*/__init__.py"))
    return store, names


def _npm_packages(root: Path) -> tuple[Path | None, list[str]]:
    store = root / "node_modules" if _inside(root / "node_modules", root) else None
    manifest = _manifest(root)
    return store, _listed(manifest, "dependencies") + _listed(manifest, "devDependencies")


# Each gives the folder that packages are installed in, and the names of those that a project uses.
_PACKAGE_MANAGERS = {"pip": _pip_packages, "npm": _npm_packages}


def _dependencies(root: Path, package_manager: str, own: set[str]) -> Iterator[Library]:
    store, names = _PACKAGE_MANAGERS[package_manager](root)
    if store is None:
        return
    store = store.resolve()
    # A link that leaves the folder leads to a checkout, which may be another organization's.
    packages = (store / name for name in names if name and _normalized(name) not in own)
    for package in islice((each for each in packages if _inside(each, store)), _PACKAGES):
        paths = (path for path in scan(package.resolve()) if not is_test_path(path))
        yield Library(package.resolve(), "bank", list(islice(paths, _FILES_PER_PACKAGE)))


def _listed(table: dict[str, Any], key: str) -> list[str]:
    return list(map(str, table[key])) if isinstance(table.get(key), list | dict) else []


def _inside(path: Path, folder: Path) -> bool:
    return path.is_dir() and path.resolve().is_relative_to(folder.resolve())
