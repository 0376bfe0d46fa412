"""What a repository's linters and formatters ask of docs, read without running any of them."""

import configparser
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from docshift.config import UNREADABLE, parse_toml, read_within
from docshift.syntax.language import Language

_TAG_NAMES = "eslint.settings.jsdoc.tagNamePreference"
# For each field of `Convention`, the settings that decide it, in order of precedence. Each starts
# with the name of its linter, and counts only for the languages that list that linter.
_SETTINGS: dict[str, tuple[str, ...]] = {
    "style": (
        "pydoclint.style",
        "flake8.style",
        "ruff.lint.pydocstyle.convention",
        "ruff.pydocstyle.convention",
        "pydocstyle.convention",
        "flake8.docstring-convention",
    ),
    "width": (
        "ruff.lint.pycodestyle.max-doc-length",
        "flake8.max-doc-length",
        "ruff.line-length",
        "black.line-length",
        "flake8.max-line-length",
        "prettier.printWidth",
    ),
    "param_types": ("pydoclint.arg-type-hints-in-docstring",),
    "return_types": ("pydoclint.check-return-types",),
    "params_label": (f"{_TAG_NAMES}.param",),
    "returns_label": (f"{_TAG_NAMES}.returns",),
    "raises_label": (f"{_TAG_NAMES}.throws",),
}
_MAX_DEPTH = 8  # of the keys that are read
_LABELS = ("param", "arg", "argument", "return", "returns", "throws", "exception")


def linter_rules(root: Path, folder: Path, language: Language) -> dict[str, Any]:
    """Give the fields of `Convention` that linter settings decide. The nearest folder wins."""
    rules: dict[str, Any] = {}
    linters = language.ecosystem.linters
    wanted = {
        name: [key for key in keys if key.partition(".")[0] in linters]
        for name, keys in _SETTINGS.items()
    }
    for parent in (each for each in (folder, *folder.parents) if each.is_relative_to(root)):
        settings = _read_settings(root, parent)
        for name, keys in wanted.items():
            values = (_checked(name, settings[key]) for key in keys if key in settings)
            if (value := next((value for value in values if value is not None), None)) is not None:
                rules.setdefault(name, value)
        if "pydoclint" in linters and any(key.startswith("pydoclint.") for key in settings):
            rules["all_or_none"] = True
        if "eslint" in linters and "devDependencies.eslint-plugin-jsdoc" in settings:
            rules["every_tag"] = True
        if "tsdoc" in linters and (parent / "tsdoc.json").exists():
            rules.setdefault("style", "tsdoc")
    return rules


def _checked(name: str, value: object) -> object:
    word = str(value).lower()
    if name == "style":  # A linter's `pep257` allows sections in any style.
        return word if word in ("google", "numpy", "sphinx") else None
    if name == "width":
        return int(word) if word.isdecimal() and int(word) >= 40 else None
    if name.endswith("_label"):
        return word if word in _LABELS else None
    return value if isinstance(value, bool) else None


def _read_settings(root: Path, folder: Path) -> dict[str, Any]:
    tools: dict[str, Any] = {}
    for name in SETTINGS_FILES:
        # A linter's broken settings are that linter's to report.
        with suppress(*UNREADABLE, TypeError, AttributeError, configparser.Error):
            tools |= _parsed(Path(name), read_within(root, folder / name))
    return dict(_flatten("", tools))


SETTINGS_FILES = (
    *("tox.ini", "setup.cfg", ".flake8", ".pydocstyle"),
    *("pyproject.toml", "ruff.toml", ".ruff.toml"),
    *("package.json", ".prettierrc", ".prettierrc.json", ".eslintrc", ".eslintrc.json"),
)


def _parsed(path: Path, raw: bytes) -> dict[str, Any]:
    if path.suffix == ".toml":
        data = parse_toml(raw)
        return dict(data.get("tool", {})) if path.stem == "pyproject" else {"ruff": data}
    text = raw.decode("utf-8-sig")
    if path.name == "package.json":
        data = json.loads(text)
        named = {name: data.get(name) for name in ("prettier", "devDependencies")}
        return {**named, "eslint": data.get("eslintConfig")}
    if path.name.startswith((".prettierrc", ".eslintrc")):
        return {path.stem[1:-2]: json.loads(text)}
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(text)
    return {section: dict(parser[section]) for section in parser.sections()}


def _flatten(prefix: str, table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict) and prefix.count(".") < _MAX_DEPTH:
            yield from _flatten(f"{prefix}{key}.", value)
        else:
            yield prefix + key.replace("_", "-"), value
