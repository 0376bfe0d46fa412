"""Find the source files that people wrote."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from docshift.syntax.languages import language_of
from docshift.workspace.domain import PROJECT_FILES, is_common_folder
from docshift.workspace.ignore import folder_rules, matches, outer_rules, spec_of

_FOREIGN = re.compile(
    r"(?i)\..*|_*(node_modules|bower_components|site-packages|vendor(ed|s)?|third[-_]?party"
    r"|pycache|testdata|generated)_*|.*\.egg-info"
)
_BUILT = ("build", "dist", "coverage", "out", "target", "obj")
_TOPS = (".git", *PROJECT_FILES)
_GENERATED_NAME = re.compile(
    r"(?i).*([.-]min|\.bundle|\.g|\.gen|\.pb|\.designer|[._]generated|_pb2?(_grpc)?)\.\w+"
)
_GENERATED_MARK = re.compile(
    rb"(?im)^\W*(?:#|//|/?\*|\"\"\").*(?:@generated|do not (?:edit|modify) (?:this|by|it|manu)"
    rb"|(?-i:DO NOT EDIT)|\b(?:file|code|module) (?:is|was|has been) (?:auto\w*[- ]?)?generated)"
    rb"|^\W*(?:#|//|/?\*)[\s<]*(?:auto\w*[- ]?generated|generated (?:by|from|with))\b"
)
_TEST_PATH = re.compile(
    r"(?i)(^|/)(tests?|__tests__|__mocks__|specs?|e2e)/"
    r"|(^|/)(test_[^/]*|tests?|conftest|[^/]*[._](test|spec))\.\w+$"
    r"|(?-i:[a-z.]Tests?(/|\.(java|cs|php)$))"
)


def is_test_path(path: str) -> bool:
    return bool(_TEST_PATH.search(path))


def is_vendored(path: str) -> bool:
    return any(map(_FOREIGN.fullmatch, path.split("/")[:-1]))


def is_generated(data: bytes) -> bool:
    """Whether content is minified, or says near its top that a program wrote it."""
    minified = len(data) > 1000 and len(data) / (data.count(b"\n") + data.count(b"\r") + 1) > 300
    header = re.split(rb"(?m)^(?:def|class|func|function|export|public) ", data[:1000], maxsplit=1)[
        0
    ]
    return minified or bool(_GENERATED_MARK.search(header))


def scan(root: Path, exclude: Iterable[str] = (), within: Path | None = None) -> Iterator[str]:
    """List the source files under `root`, or just under `within`, as paths relative to `root`.

    Ignored, vendored and built files are left out, and so are links and nested repositories.
    """
    rules, start = outer_rules(root), ""
    for step in (within or root).relative_to(root).parts:
        rules += folder_rules(root, start)
        start += step + "/"
    excluded = spec_of(exclude)
    pending = [(start, rules)]
    while pending:
        folder, rules = pending.pop()
        try:
            with os.scandir(root / folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError:
            continue
        if folder != start and not entries.keys().isdisjoint((".git", "pyvenv.cfg", "conda-meta")):
            continue
        if ".gitignore" in entries:
            rules += folder_rules(root, folder)
        for name, entry in sorted(entries.items()):
            path = folder + name
            if entry.is_dir(follow_symlinks=False):
                path += "/"
                if _is_foreign(name, entries, Path(entry)) or _is_loose(root, folder, within):
                    continue
                if not matches(path, rules) and not excluded.match_file(path):
                    pending.append((path, rules))
            elif language_of(Path(name)) and entry.is_file(follow_symlinks=False):
                skipped = _GENERATED_NAME.fullmatch(name) or excluded.match_file(path)
                if not skipped and not matches(path, rules):
                    yield path


def is_excluded(path: str, exclude: Iterable[str]) -> bool:
    return spec_of(exclude).match_file(path)


def _is_loose(root: Path, folder: str, within: Path | None) -> bool:
    return not folder and within is None and is_common_folder(root)


def _is_foreign(name: str, siblings: Iterable[str], path: Path) -> bool:
    if name in _BUILT:  # Only beside a project file: deeper down these are ordinary names.
        at_top = any(each in _TOPS or each.endswith(".csproj") for each in siblings)
        return at_top and not (path / "__init__.py").exists()
    return bool(_FOREIGN.fullmatch(name))
