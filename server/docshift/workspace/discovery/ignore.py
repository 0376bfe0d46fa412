"""What git ignores, worked out without running anything of the repository."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from docshift.syntax.encoding import disk_path
from docshift.workspace.discovery.git import git_text

# Patterns, each list with the folder that it is relative to. A folder's path ends in a slash.
Rules = tuple[tuple[str, GitIgnoreSpec], ...]


def outer_rules(root: Path) -> Rules:
    """Give the user's own patterns and the checkout's."""
    if not (root / ".git").exists():
        return ()
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    named = git_text(root, "config", "--type=path", "core.excludesFile")
    local = git_text(root, "rev-parse", "--git-path", "info/exclude") or ".git/info/exclude"
    return _rules_in(root / (named or config / "git" / "ignore"), "") + _rules_in(root / local, "")


def folder_rules(root: Path, folder: str) -> Rules:
    file = root / folder / ".gitignore"
    return () if os.path.islink(file) else _rules_in(file, folder)  # noqa: PTH114 (it never raises)


def matches(path: str, rules: Rules) -> bool:
    for folder, spec in reversed(rules):
        if (verdict := spec.check_file(path.removeprefix(folder)).include) is not None:
            return verdict
    return False


def ignored_now(root: Path, paths: Iterable[str]) -> set[str]:
    """Give those of some indexed files that are ignored, or in a folder that is."""
    folders: dict[str, Rules | None] = {"": outer_rules(root) + folder_rules(root, "")}

    def is_ignored(path: str) -> bool:
        folder, rules = "", folders[""]
        for step in path.split("/")[:-1]:
            if (folder := f"{folder}{step}/") not in folders:
                skipped = rules is None or matches(folder, rules)
                folders[folder] = None if skipped else (rules or ()) + folder_rules(root, folder)
            rules = folders[folder]
        return rules is None or matches(path, rules)

    return {path for path in paths if is_ignored(disk_path(path))}


def spec_of(patterns: Iterable[str]) -> GitIgnoreSpec:
    valid: list[Any] = []
    for pattern in patterns:
        with suppress(ValueError, re.error):  # Git passes over a malformed pattern too.
            valid += GitIgnoreSpec.from_lines([pattern], backend="simple").patterns
    return GitIgnoreSpec(valid, backend="simple")


def _rules_in(file: Path, folder: str) -> Rules:
    if not os.access(file, os.R_OK) or not file.is_file():
        return ()
    return ((folder, spec_of(file.read_text("utf-8-sig", "surrogateescape").splitlines())),)
