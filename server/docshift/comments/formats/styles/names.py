"""How Python's styles spell a parameter's name and type."""

import re

from docshift.comments.doc import Entry
from docshift.comments.formats.convention import Convention

_NAME = r"[\\*]*+\w++"
NAMES = rf"{_NAME}(?:, ?{_NAME})*+"  # One entry may describe several parameters.
_OPTIONAL = re.compile(r"(?:,\s*|\()(?:optional|default).*")


def read_params(names: str, type_: str, text: str, lines: range) -> list[Entry]:
    return [read_param(name.strip(), type_, text, lines) for name in names.split(",")]


def read_param(name: str, type_: str, text: str, lines: range) -> Entry:
    bare = name.lstrip("\\*")
    plain = _OPTIONAL.sub("", type_).strip()
    default, prefix = type_.partition(", default=")[2].strip(), name.removesuffix(bare)
    return Entry(bare, plain, text, plain != type_.strip(), default, prefix, lines)


def param_name(entry: Entry, convention: Convention) -> str:
    # The backslash is doubled like any other in a docstring.
    return convention.stars.replace("\\", "\\\\") * len(entry.prefix) + entry.name


def param_type(entry: Entry, convention: Convention) -> str:
    if entry.type and entry.default and convention.shows_default:
        return f"{entry.type}, default={entry.default}"
    marked = entry.type and entry.optional and convention.marks_optional
    return f"{entry.type}, optional" if marked else entry.type
