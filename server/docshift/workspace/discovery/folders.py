"""Recognise the folders whose code is not the project's own."""

import os
import re
from contextlib import suppress
from pathlib import Path

from docshift.syntax.languages import language_of
from docshift.workspace.discovery.domain import PROJECT_FILES

VENDORED, GENERATED, BUILT = "vendored", "generated", "of build output"

_ALWAYS = (
    (re.compile(r"\..*"), "hidden"),
    (re.compile(r"node_modules|bower_components|site-packages"), "of installed packages"),
    (re.compile(r"(?i)_*vendored_*|_+(vendor|third_?party)_*"), VENDORED),
    (re.compile(r"(?i)_+generated_*|generated-(test-)?sources"), GENERATED),
    (re.compile(r"(?i)_*testdata_*"), "of test data"),
)
_BUILD_NAMES = ("build", "dist", "coverage", "out", "target", "obj")
_VENDOR_NAME = re.compile(r"(?i)vendors?|(third|3rd)[-_]?party")
_WEB_ASSETS = {"assets", "static", "_static", "public", "wwwroot", "www"}
# What comes along when a library is copied or installed.
_LIBRARY_FILE = re.compile(
    r"(?i)(licen[cs]e|copying)([.-](md|txt|rst|mit|bsd|apache.*))?|.*\.(min\.js|dist-info|gemspec)"
    r"|modules\.txt|vendor\.txt|autoload\.php|package\.json|composer\.json"
)
_LIBRARY_HEADER = re.compile(rb"(?i)copyright|licen[cs]e|__version__|__author__|/\*!")
_HEADER_BYTES = 3000


def why_skipped(root: Path, folder: str) -> str:
    """Say why a folder, given relative to the root, is skipped. Give nothing if it is not."""
    path = root / folder
    for pattern, reason in _ALWAYS:
        if pattern.fullmatch(path.name):
            return reason
    if path.name in _BUILD_NAMES:  # Deeper in a project, these are ordinary names.
        return BUILT if _is_project_top(path.parent) and not _is_python_package(path) else ""
    if path.name.lower() == "generated":
        return "" if _is_python_package(path) else GENERATED
    if _VENDOR_NAME.fullmatch(path.name):
        among_assets = not _WEB_ASSETS.isdisjoint(folder.split("/"))
        return VENDORED if among_assets or _holds_libraries(path) else ""
    return ""


def _holds_libraries(folder: Path) -> bool:
    """Tell a folder of copied libraries from the application's own code about vendors."""
    children = [folder / name for name in _names(folder)]
    nested = (name for child in children for name in _names(child))
    if any(map(_LIBRARY_FILE.fullmatch, (*(child.name for child in children), *nested))):
        return True
    if folder.name.lower() == "vendors":  # Package managers all use the singular.
        return False
    headers = [_header(c) for c in children if language_of(c) and c.name != "__init__.py"]
    own_name = re.compile(
        rb"(?im)^\s*(?:package|namespace) (?:[\w.\\]*[.\\])?%s\s*(?:[;{]|$)" % folder.name.encode()
    )
    if any(map(own_name.search, headers)):
        return False
    if _is_project_top(folder.parent) and not _is_python_package(folder):
        return True
    # Libraries come in a folder each, or as single files that name their authors.
    return not headers or any(map(_LIBRARY_HEADER.search, headers))


def _is_project_top(folder: Path) -> bool:
    tops = (".git", *PROJECT_FILES)
    return any(name in tops or name.endswith(".csproj") for name in _names(folder))


def _is_python_package(folder: Path) -> bool:
    return "__init__.py" in _names(folder)


def _names(folder: Path) -> list[str]:
    with suppress(OSError):
        return [] if folder.is_symlink() else os.listdir(folder)
    return []


def _header(file: Path) -> bytes:
    with suppress(OSError):
        if file.is_file() and not file.is_symlink():
            with file.open("rb") as stream:
                return stream.read(_HEADER_BYTES)
    return b""
