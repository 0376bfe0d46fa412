"""Who may see each repository of the bank: everyone, one org on one host, or nobody."""

import filecmp
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from docshift.atomic import replacing
from docshift.cache import cache_root

# An audience is one of these, or an org's key such as `github.com/acme`.
PUBLIC = "public"
NOBODY = "nobody"  # as for a checkout without a remote
UNKNOWN = "unknown"  # It was stored without its origin, and serves nobody until the user says.

# It lies among the bank's files, so that whatever replaces them discards it too.
_FILE = ".audiences.json"


def read_audiences(root: Path) -> dict[str, str]:
    """Give the audience of each `org/repo`. A bank that recorded none is given them now."""
    try:
        return dict(json.loads((root / _FILE).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        audiences = _inferred(root)
    write_audiences(root, audiences)
    return audiences


def write_audiences(root: Path, audiences: Mapping[str, str]) -> None:
    with replacing(root / _FILE) as scratch:
        scratch.write_text(json.dumps(audiences, sort_keys=True))


def _inferred(root: Path) -> dict[str, str]:
    """A name proves nothing, since a private fork has it too. Only a package's own bytes do."""
    packages = defaultdict(list)
    for package in cache_root().glob("corpus/*/*/"):
        packages[package.name].append(package)
    audiences = {}
    for repo in root.glob("*/*/"):
        public = any(_is_copy(repo, package) for package in packages[repo.name])
        audiences[repo.relative_to(root).as_posix()] = PUBLIC if public else UNKNOWN
    return audiences


def _is_copy(repo: Path, package: Path) -> bool:
    names = [str(file.relative_to(repo)) for file in repo.rglob("*") if file.is_file()]
    return filecmp.cmpfiles(repo, package, names, shallow=False)[0] == names


def paths_for(audience: str, audiences: Mapping[str, str], paths: Iterable[str]) -> list[str]:
    """Choose the files that belong to an audience and to no other.

    One repository's folder may lie inside another's, or be the same on a disk that ignores case.
    """
    by_folder = defaultdict(set)
    for repo, each in audiences.items():
        by_folder[PurePosixPath(repo.casefold())].add(each)

    def owners(path: str) -> set[str]:
        folders = PurePosixPath(path.casefold()).parents
        found = {each for folder in folders for each in by_folder.get(folder, ())}
        return found - {PUBLIC} or found

    return [path for path in paths if owners(path) == {audience}]
