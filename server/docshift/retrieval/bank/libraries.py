"""Public code that a workspace already depends on, for when it has too few docs of its own."""

import json
import os
import re
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from docshift.config import UNREADABLE, parse_toml, read_within
from docshift.retrieval.search import Hit
from docshift.workspace.discovery.domain import Domain
from docshift.workspace.discovery.scan import is_test_path, scan

_FILES_PER_PACKAGE = 40
_PACKAGES = 12
# Parts of the standard library that are plain, well documented and varied.
_STANDARD = """
argparse asyncio/base_events asyncio/locks asyncio/queues asyncio/streams base64 bisect calendar
collections/__init__ concurrent/futures/_base configparser contextlib csv difflib email/message
email/utils fnmatch ftplib functools gzip heapq http/client http/cookiejar http/server inspect
ipaddress json/__init__ logging/__init__ logging/handlers mailbox posixpath queue random sched
selectors shlex shutil smtplib socketserver statistics subprocess tarfile tempfile textwrap
threading traceback urllib/parse uuid xml/etree/ElementTree
"""
STARTER_FAMILY = "javascript"
_STARTERS = Path(__file__).with_name("starters")


@dataclass(frozen=True)
class Library:
    """Some files of the bank. Shelves of one `group` and `root` hold the same files."""

    root: Path
    group: str
    paths: list[str]


def libraries(
    domain: Domain, own_paths: list[str], family: str, installed: bool
) -> Iterator[Library]:
    """List the bank for a family of languages, leaving out any copy of the workspace itself.

    Installed packages may be private, so they are included only if `installed` is set.
    """
    own = _own_names(domain, own_paths)
    if installed and family in ("python", "javascript"):
        yield from _dependencies(domain.root, family, own)
    if family == "python":
        library = Path(sysconfig.get_path("stdlib"))
        clashes = sorted({name.partition("/")[0] for name in _STANDARD.split()} & own)
        modules = [m for m in _STANDARD.split() if m.partition("/")[0] not in clashes]
        paths = [f"{module}.py" for module in modules if (library / f"{module}.py").is_file()]
        if not library.is_relative_to(domain.root):
            yield Library(library, f"bank without {clashes}", paths)


def starters() -> Library:
    """Give the examples of last resort. They are JavaScript, and serve every language."""
    return Library(_STARTERS, "bank", ["starter.js"])


def without_own_code(hits: list[Hit], domain: Domain, own_paths: list[str]) -> list[Hit]:
    """Leave out a corpus's copy of the workspace, known by its repo or by its top folder."""
    own = _own_names(domain, own_paths) - {"src", "lib"}
    return [hit for hit in hits if own.isdisjoint(map(_normal, hit.example.path.split("/")[1:3]))]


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
    return {_normal(str(name)) for name in names}


def _normal(name: str) -> str:
    return name.lower().replace("-", "_")


def _manifest(folder: Path) -> dict[str, Any]:
    with suppress(*UNREADABLE, TypeError):
        return dict(json.loads(read_within(folder, folder / "package.json")))
    return {}


def _project(root: Path) -> dict[str, Any]:
    with suppress(*UNREADABLE, TypeError):
        return dict(parse_toml(read_within(root, root / "pyproject.toml")).get("project", {}))
    return {}


def _dependencies(root: Path, family: str, own: set[str]) -> Iterator[Library]:
    if family == "python":
        active = os.environ.get("VIRTUAL_ENV")
        environments = [path for name in (".venv", "venv") if _inside(path := root / name, root)]
        environments += [Path(active)] if active else []
        patterns = ("lib/python*/site-packages", "Lib/site-packages")
        found = (site for env in environments for each in patterns for site in env.glob(each))
        store = next((site for site in found if _inside(site, site.parents[1])), None)
        declared = [re.split(r"[^\w-]", d)[0] for d in _listed(_project(root), "dependencies")]
        names = [_normal(name) for name in declared]
        if store and not names:
            names = sorted(path.parent.name for path in store.glob("[a-z]*/__init__.py"))
    else:
        store = root / "node_modules" if _inside(root / "node_modules", root) else None
        manifest = _manifest(root)
        names = _listed(manifest, "dependencies") + _listed(manifest, "devDependencies")
    if store is None:
        return
    store = store.resolve()
    # A link out of the store is some checkout, perhaps another org's.
    packages = (store / name for name in names if name and _normal(name) not in own)
    for package in islice((each for each in packages if _inside(each, store)), _PACKAGES):
        paths = (path for path in scan(package.resolve()) if not is_test_path(path))
        yield Library(package.resolve(), "bank", list(islice(paths, _FILES_PER_PACKAGE)))


def _listed(table: dict[str, Any], key: str) -> list[str]:
    return list(map(str, table[key])) if isinstance(table.get(key), list | dict) else []


def _inside(path: Path, folder: Path) -> bool:
    return path.is_dir() and path.resolve().is_relative_to(folder.resolve())
