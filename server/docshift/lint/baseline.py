"""The findings that a project had when it adopted the check, kept in its root."""

import json
import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from docshift.atomic import replacing
from docshift.config import UNREADABLE, read_within
from docshift.errors import SettingsError, describe
from docshift.workspace.discovery.domain import repository_root
from docshift.workspace.discovery.git import Checkout, GitError, git_text
from docshift.workspace.discovery.renames import Renames
from docshift.workspace.discovery.scan import scan

FILE = "docshift-baseline.json"
FORMAT_VERSION = 1

Baseline = dict[str, list[str]]  # for each path, the keys of its findings


@dataclass(frozen=True)
class CurrentBaseline:
    """A baseline with each entry under the name that its file has now."""

    findings: Baseline
    untraced: tuple[str, ...] = ()  # files that are gone, where git cannot say what became of them
    incomplete: str = ""  # why rewriting it could lose entries

    @property
    def warning(self) -> str:
        more = f" and {len(self.untraced) - 1} more" if len(self.untraced) > 1 else ""
        return (
            f"{FILE} lists {self.untraced[0]}{more}, which cannot be found or traced in git's"
            " history; after a rename, stage it or fetch more history, or run"
            " `docshift check --baseline`"
        )

    def to_update(self) -> Baseline:
        if self.incomplete:
            raise SettingsError(f"{FILE} is left as it is: {self.incomplete}")
        return dict(self.findings)


def read_baseline(root: Path) -> Baseline:
    if not (path := root / FILE).is_file():
        return {}
    try:
        stored = json.loads(read_within(root, path))
        if stored["version"] != FORMAT_VERSION:
            raise SettingsError(f"{path}: this Docshift reads only version {FORMAT_VERSION}")
        return {name: list(map(str, keys)) for name, keys in stored["findings"].items()}
    except (*UNREADABLE, TypeError, KeyError, AttributeError) as error:
        advice = "fix it, or delete it and run `docshift check --baseline`"
        raise SettingsError(f"{path}: not a baseline ({describe(error)}); {advice}") from error


def accepted(root: Path, path: str) -> set[str]:
    """Give the keys of the findings that the baseline accepts in a file, even a renamed one."""
    if not (root / FILE).is_file():
        return set()
    return set(current_baseline(root).findings.get(path, ()))


def current_baseline(root: Path) -> CurrentBaseline:
    # Staging, committing and switching branches all rewrite git's index.
    return _follow_renames(root, (_stamp(root / FILE), _stamp(_git_index(root))))


@cache
def _git_index(root: Path) -> Path:
    return root / (git_text(root, "rev-parse", "--git-path", "index") or ".git/index")


def _stamp(file: Path) -> tuple[int, ...]:
    with suppress(OSError):
        status = file.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return ()


@lru_cache(16)
def _follow_renames(root: Path, _stamps: object) -> CurrentBaseline:
    stored = read_baseline(root)
    gone = [path for path in stored if not os.path.lexists(root / path)]
    if stored and not gone:
        return CurrentBaseline(stored)
    moves: dict[str, str | None] = {}  # None for a file that was deleted
    incomplete = ""
    try:
        checkout = Checkout.read(root)
        if FILE in checkout.sparse and not (root / FILE).exists():
            incomplete = "it is outside the sparse checkout; add it to the checkout first"
        gone = [path for path in gone if not checkout.has(path)]
        moves = Renames(checkout).follow(gone)
    except GitError as error:
        if gone and repository_root(root):
            incomplete = f"its missing files may be outside a sparse checkout, and {error}"
    moves |= _by_file_name(root, [path for path in gone if path not in moves], stored)
    untraced = tuple(path for path in gone if path not in moves)
    moves |= dict.fromkeys(untraced)
    findings: Baseline = {}
    for path, keys in stored.items():
        if now := moves.get(path, path):
            findings.setdefault(now, []).extend(keys)
    return CurrentBaseline(findings, untraced, incomplete)


def _by_file_name(root: Path, gone: list[str], stored: Baseline) -> dict[str, str]:
    """Without history, as in a shallow clone, take the only unlisted file of the same name."""
    by_name = defaultdict(list)
    for path in scan(root) if gone else ():
        if path not in stored:
            by_name[Path(path).name].append(path)
    candidates = {path: by_name[Path(path).name] for path in gone}
    return {path: found[0] for path, found in candidates.items() if len(found) == 1}


def write_baseline(root: Path, findings: Baseline) -> None:
    kept = {path: sorted(set(keys)) for path, keys in sorted(findings.items()) if keys}
    text = json.dumps({"version": FORMAT_VERSION, "findings": kept}, indent=2) + "\n"
    with replacing(root / FILE) as scratch:
        scratch.write_bytes(text.encode())
