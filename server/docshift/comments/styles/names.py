"""How Python's styles spell a parameter's name and type."""

import re

from docshift.comments.convention import Convention
from docshift.comments.doc import Entry, Traits


def read_param(name: str, type_: str, text: str, traits: Traits) -> Entry:
    bare = name.lstrip("\\*")
    if bare != name or bare in ("args", "kwargs"):
        traits["stars"] = "\\*" if "\\" in name else "*" * (bare != name)
    plain = re.sub(r",\s*(optional|default).*|\s*\((optional|default).*", "", type_.strip())
    return Entry(bare, plain, text, optional=plain != type_.strip())


def param_name(entry: Entry, convention: Convention) -> str:
    # The backslash is doubled like any other in a docstring.
    return convention.stars.replace("\\", "\\\\") * len(entry.prefix) + entry.name


def param_type(entry: Entry, convention: Convention) -> str:
    marked = entry.type and entry.optional and convention.marks_optional
    return f"{entry.type}, optional" if marked else entry.type
