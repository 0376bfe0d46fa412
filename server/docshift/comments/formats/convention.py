"""The form that a doc should take."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Convention:
    """The defaults are what a repository with no docs gets."""

    style: str = "google"

    # Which sections appear.
    params: bool = True
    returns: bool = True
    yields: bool = True
    raises: bool = True
    attributes: bool = False
    void_returns: bool = False  # `@returns {void}` where nothing is returned
    all_or_none: bool = False  # a doc with one section must have every one, as pydoclint wants
    every_tag: bool = False  # each needs its text, on components too, as ESLint's plugin wants
    type_tag: bool = False  # a getter has `@type {T}` for its result
    param_types: bool = False
    return_types: bool = False
    attribute_types: bool = False
    param_text: bool = True
    return_text: bool = True
    type_params: bool = True
    keys: bool = True  # the keys of a destructured parameter
    bare_keys: bool = False  # `size` rather than `options.size`, with no entry for the object
    pattern_text: bool = True  # the object's own entry has a text, though its keys have entries
    pattern_name: str = ""  # what docs call such an object, unless it is a component's `props`

    # How they are spelled. An empty label is the style's usual one.
    params_label: str = ""
    returns_label: str = ""
    raises_label: str = ""
    file_tag: str = ""  # what marks a doc as the whole file's, as `@fileoverview` does
    stars: str = "*"  # how `*args` starts: "*", "\\*" or ""
    hyphen: bool = False  # between a name and its text
    return_hyphen: bool = False
    marks_optional: bool = True
    shows_default: bool = False
    inline_types: bool = False  # the type before the name, as in `:param int x:`
    any_type: str = ""  # stands in for an unknown type, where a tag cannot do without one
    capital_types: bool = False  # `String` rather than `string`

    # Layout.
    width: int = 88
    quotes: str = '"""'
    hashes: bool = False  # RDoc's opening `##`
    one_line: bool = True  # a short doc shares a line with its delimiters
    summary_below: bool = False  # a long doc starts on the line after its opening delimiter
    blank_before_sections: bool = True
    blank_between_sections: bool = True
    blank_at_end: bool = False
    gap: bool = False  # a blank line after the doc
    section_indent: int = 4

    # Voice.
    third_person: bool | None = False  # "Returns" or "Return"; None leaves either
    starts_with_name: bool = False  # as in Go
    capital: bool = True
    period: bool = True
    entry_capital: bool = True
    entry_period: bool = True
