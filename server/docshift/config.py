"""A repository's own settings. They shape docs, and can never choose a model, program or path."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from docshift.errors import SettingsError, describe

FORMAT_VERSION = 1
UNREADABLE = (OSError, ValueError, RecursionError)  # what reading and parsing a file can raise
_MAX_MEGABYTES = 10
STYLES = (
    "google",
    "numpy",
    "sphinx",
    "pep257",
    "jsdoc",
    "tsdoc",
    "javadoc",
    "godoc",
    "yard",
    "rdoc",
    "phpdoc",
    "xmldoc",
)
FUNCTION_SECTIONS = ("params", "returns", "yields", "raises")
SECTIONS = (*FUNCTION_SECTIONS, "attributes")
KINDS = (
    "function",
    "method",
    "class",
    "module",
    "namespace",
    "constructor",
    "property",
    "setter",
    "special",
    "member",
    "callback",
    "nested",
    "private",
    "override",
    "test",
)
CHECKS = (
    *("param-missing", "param-extra", "param-renamed", "param-order", "param-type"),
    *("return-missing", "return-extra", "return-type"),
    *("yield-missing", "yield-extra", "yield-type"),
    *("raise-missing", "doc-missing"),
)


@dataclass(frozen=True)
class Settings:
    """What a repository asks for. None leaves the choice to inference."""

    convention: tuple[str, ...] = ()
    sections: tuple[str, ...] | None = None
    types: bool | None = None
    width: int | None = None
    kinds: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()  # of `CHECKS`
    missing: bool = False  # whether a missing doc is a finding
    warnings: tuple[str, ...] = ()


def section_of(check: str) -> str:
    return check.partition("-")[0] + "s"


def load_settings(root: Path) -> Settings:
    """Read `docshift.toml`, or else `[tool.docshift]` in `pyproject.toml`."""
    own, shared = root / "docshift.toml", root / "pyproject.toml"
    path, raw = own if own.is_file() else shared, b""
    try:
        raw = read_within(root, path)
        data = parse_toml(raw)
    except UNREADABLE as error:
        if path == shared and b"docshift" not in raw:
            return Settings()
        cause = "not UTF-8" if isinstance(error, UnicodeError) else describe(error)
        raise SettingsError(f"{path}: {cause}") from error
    tools = data["tool"] if isinstance(data.get("tool"), dict) else {}
    table = tools.get("docshift", data if path == own else {})
    if not isinstance(table, dict):
        raise SettingsError(f"{path}: tool.docshift must be a table")
    if table.pop("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise SettingsError(f"{path}: this Docshift reads only version {FORMAT_VERSION} settings")

    values: dict[str, Any] = {}
    warnings = []
    for key, value in table.items():
        if (read := _READERS.get(key.lower())) is None:
            warnings.append(f"{path}: ignoring `{key}`; a repository may set {', '.join(_READERS)}")
            continue
        try:
            values[key.lower()] = read(value)
        except ValueError as error:
            raise SettingsError(f"{path}: `{key}` must be {error}, not {value!r}") from error
    for pattern in values.get("exclude", ()):
        if problem := _pattern_problem(pattern, root):
            warnings.append(f"{path}: `{pattern}` in `exclude` {problem}")
    return Settings(**values, warnings=tuple(warnings))


def read_within(root: Path, path: Path) -> bytes:
    """Read a repository's own file: not a device, nor what a link out of the repository names."""
    if not path.is_file():
        raise FileNotFoundError("not a regular file")
    if not path.resolve().is_relative_to(root.resolve()):
        raise PermissionError("a link out of the workspace is not followed")
    if path.stat().st_size > _MAX_MEGABYTES * 2**20:
        raise ValueError(f"larger than the limit of {_MAX_MEGABYTES} MB")
    return path.read_bytes()


def parse_toml(raw: bytes) -> dict[str, Any]:
    return tomllib.loads(raw.decode("utf-8-sig"))


def _strings(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise ValueError("a string or a list of strings")
    return tuple(map(str, items))


def _patterns(value: object) -> tuple[str, ...]:
    """Take paths as a shell or Windows spells them, such as `./gen` and `src\\gen`, too."""

    def as_in_gitignore(pattern: str) -> str:
        pattern = re.sub(r"\\(?=[\w.*]|$)", "/", pattern.lstrip())
        pattern = re.sub(r"^(!?)\./", r"\1/", pattern)
        return re.sub(r"/(?:\.?/)+", "/", pattern)

    return tuple(map(as_in_gitignore, _strings(value)))


def _pattern_problem(pattern: str, root: Path) -> str:
    """Say why a pattern cannot match what its author means. Give nothing if it can."""
    absolute = root.parent != root and f"{pattern}/".startswith(f"{root.as_posix()}/")
    if (absolute and not (root / pattern.lstrip("/")).exists()) or re.match(r"\w:/|~/", pattern):
        return "is an absolute path; write it from the project's root"
    if {".", ".."}.intersection(pattern.split("/")):
        return "has `.` or `..` for a folder; write it from the project's root"
    if re.search(r"\{[^{},]*,[^{}]*\}|^\^|\$$|\|", pattern):
        return "is read as in .gitignore, with no braces or regular expressions; list each pattern"
    try:
        compiled = GitIgnoreSpec.from_lines([pattern], backend="simple").patterns
    except (ValueError, re.error):
        compiled = []
    usable = any(each.include is not None for each in compiled)
    return "" if usable else "is not a valid .gitignore pattern, and is ignored"


def _among(choices: tuple[str, ...]) -> Callable[[object], tuple[str, ...]]:
    def read(value: object) -> tuple[str, ...]:
        items = tuple(item.strip().lower() for item in _strings(value))
        if not set(items) <= set(choices):
            raise ValueError(f"among {', '.join(choices)}")
        return items

    return read


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def _width(value: object) -> int:
    if not isinstance(value, int) or value < 40:
        raise ValueError("a whole number of at least 40")
    return value


_READERS: dict[str, Callable[[object], object]] = {
    "convention": _among(STYLES),
    "sections": _among(SECTIONS),
    "types": _flag,
    "width": _width,
    "kinds": _among(KINDS),
    "exclude": _patterns,
    "ignore": _among(CHECKS),
    "missing": _flag,
}
