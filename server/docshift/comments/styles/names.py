"""How Python's styles spell a parameter's name and type."""

import re

from docshift.comments.convention import Convention
from docshift.comments.doc import Entry


def read_param(name: str, type_: str, text: str, lines: range) -> Entry:
    bare = name.lstrip("\\*")
    plain = re.sub(r",\s*(optional|default).*|\s*\((optional|default).*", "", type_.strip())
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
