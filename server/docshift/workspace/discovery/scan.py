"""Find the source files that people wrote, and say what was skipped."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from docshift.errors import describe
from docshift.syntax.languages import language_of
from docshift.workspace.discovery.domain import is_common_folder
from docshift.workspace.discovery.folders import GENERATED, why_skipped
from docshift.workspace.discovery.generated import has_generated_name
from docshift.workspace.discovery.ignore import Rules, folder_rules, matches, outer_rules, spec_of

EXCLUDED = "excluded by the settings"

# Tools make these, and they hold no source, so skipping them needs no mention.
_NO_SOURCE = re.compile(r"\.git|__pycache__|\.\w+_cache|.*\.egg-info")
_SEPARATE = {
    ".git": "with a repository of its own",
    "pyvenv.cfg": "of installed packages",
    "conda-meta": "of installed packages",
}
_TEST_PATH = re.compile(
    r"(?i)(^|/)(tests?|__tests__|__mocks__|specs?|e2e)/"
    r"|(^|/)(test_[^/]*|tests?|conftest|[^/]*[._](test|spec))\.\w+$"
    r"|(?-i:[a-z.]Tests?(/|\.(java|cs|php)$))"
)


def is_test_path(path: str) -> bool:
    return bool(_TEST_PATH.search(path))


@dataclass(frozen=True)
class Skip:
    """A source file that is left out, or a folder that is not entered."""

    path: str  # relative to the root
    is_folder: bool
    reason: str
    unreadable: bool = False


def scan(
    root: Path,
    exclude: Iterable[str] = (),
    within: Path | None = None,
    skipped: Callable[[Skip], None] = lambda _: None,
) -> Iterator[str]:
    """List the source files under `root`, or just under `within`, as paths relative to `root`.

    Ignored, vendored and built files are left out, and so are links and nested repositories.
    """
    rules, start, patterns = outer_rules(root), "", tuple(exclude)
    for step in (within or root).relative_to(root).parts:
        rules += folder_rules(root, start)
        start += step + "/"
    top_only = within is None and is_common_folder(root)
    pending = [(start, rules)]
    while pending:
        folder, rules = pending.pop()
        try:
            with os.scandir(root / folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            skipped(Skip(folder.rstrip("/"), True, describe(error), unreadable=True))
            continue
        if folder != start and (marks := entries.keys() & _SEPARATE):
            skipped(Skip(folder.rstrip("/"), True, _SEPARATE[min(marks)]))
            continue
        if ".gitignore" in entries:
            rules += folder_rules(root, folder)
        for name, entry in sorted(entries.items()):
            path, is_folder = folder + name, _is_folder(entry)
            if top_only or _NO_SOURCE.fullmatch(name) if is_folder else not language_of(Path(name)):
                continue
            if reason := _reason(root, path, is_folder, rules, patterns) or _oddity(entry):
                skipped(Skip(path, is_folder, reason))
            elif is_folder:
                pending.append((path + "/", rules))
            else:
                yield path


def is_excluded(path: str, exclude: Iterable[str]) -> bool:
    return bool(_exclusion(path, tuple(exclude)))


def is_left_out(root: Path, path: str, exclude: tuple[str, ...]) -> bool:
    """Whether a file's name or one of its folders rules it out. Git's rules are not asked."""
    folders = (folder.as_posix() for folder in Path(path).parents[:-1])
    return bool(_reason(root, path, False, (), exclude)) or any(
        _reason(root, folder, True, (), exclude) for folder in folders
    )


def _reason(root: Path, path: str, is_folder: bool, rules: Rules, exclude: tuple[str, ...]) -> str:
    if excluded := _exclusion(path + "/" * is_folder, exclude):
        return EXCLUDED
    if matches(path + "/" * is_folder, rules):
        return "ignored by git"
    if not is_folder:
        return GENERATED * has_generated_name(path)
    return why_skipped(root, path) if excluded is None else ""


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link in a loop, or into a folder that cannot be entered
        return False


def _oddity(entry: os.DirEntry[str]) -> str:
    if entry.is_symlink():
        return "linked"
    return "" if entry.is_file() or entry.is_dir() else "not regular"


def _exclusion(path: str, exclude: tuple[str, ...]) -> bool | None:
    """Give None if no pattern matches, and False if one that starts with `!` decides."""
    return _compiled(exclude).check_file(path).include if exclude else None


_compiled = lru_cache(16)(spec_of)
