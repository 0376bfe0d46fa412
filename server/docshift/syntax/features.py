"""The ways in which languages differ, in groups. Each default is the most common behaviour."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tree_sitter import Node


@dataclass(frozen=True)
class DocSyntax:
    """Where docs go, and what they are expected to hold."""

    opening_marks: tuple[str, ...] = ("/**",)  # what a user types to start a doc
    docstrings: bool = False  # a doc is a string inside the body, not a comment above it
    gap_after_class_doc: bool = False  # by default, a blank line follows a class's doc
    class_lists_params: bool = False  # a class's doc may describe its constructor's parameters
    # The tags that mark a comment as the whole file's doc. The first is the default.
    file_tags: tuple[str, ...] = ()
    # An entry's name is marked, as in `$size` or `name="size"`, so prose cannot be taken for it.
    names_are_marked: bool = False
    # Docs only add detail to declared types, as `int[]` does to `array`, and may omit the rest.
    refines_declared_types: bool = False

    def file_tag_in(self, comment: str) -> str:
        found = self.file_tags and re.search(rf"(?:{'|'.join(self.file_tags)})\b", comment)
        return found[0] if found else ""


@dataclass(frozen=True)
class Results:
    """How functions return and yield values."""

    implicit_return: bool = False  # a function returns its last expression
    yield_calls_block: bool = False  # `yield` calls the caller's block, and makes no generator
    documents_yields: bool = False  # a generator's doc says "yields" instead of "returns"
    async_wrapper: str = ""  # the type in which docs wrap an async function's result
    capitalized_constructors: bool = False  # a function with a capital may be called with `new`
    ends_with_none: bool = False  # a function that returns nothing gives None, null or undefined
    errors_as_results: bool = False  # a function fails by returning an `error` as its last result
    # Whether a declared result can be None, null, nil or undefined, where the type tells.
    is_nullable: Callable[[str], bool | None] = lambda _: None


@dataclass(frozen=True)
class Scoping:
    """Which names a piece of code can use."""

    is_builtin: Callable[[str], bool] = lambda _: False  # whether a name needs no import
    members_in_scope: bool = False  # a method sees its class's members without `this`
    assignment_declares: bool = False  # assigning to a bare name makes a local variable
    folder_in_scope: bool = False  # a file sees what the other files of its folder declare
    shared_scopes: tuple[str, ...] = ()  # types of node whose declarations those files see too
    bound_name: Callable[[str], str] = str  # the name that a `@bind` capture's text binds
    is_markup: Callable[[Node], bool] = lambda _: False  # whether a `@use` is a tag like `<div>`
    shorthand_keys: tuple[str, ...] = ()  # types of node that are a key and a variable: `{ size }`


@dataclass(frozen=True)
class Wording:
    """What it takes to describe a language's code in English."""

    null: str = "null"
    raise_verb: str = "throw"
    no_value: str = ""  # what a bare `return` gives, if that is not null
    literals: tuple[str, str] = ("array", "object")  # what `[]` and `{}` are called
    # What fails a test, besides false: "null", "zero", an empty "string" or "collection". With
    # none of these, only a boolean can be tested.
    falsy: tuple[str, ...] = ()


@dataclass(frozen=True)
class StandardLibrary:
    """The modules of a standard library whose docs make good examples."""

    find_root: Callable[[], Path]
    modules: tuple[str, ...]  # paths from the root, without a suffix


@dataclass(frozen=True)
class Ecosystem:
    """The tools and libraries that Docshift can read for a language."""

    linters: tuple[str, ...] = ()  # as `workspace/conventions/linters.py` names them
    package_manager: str = ""  # as `retrieval/bank/libraries.py` names it
    standard_library: StandardLibrary | None = None


def one_of(names: str) -> Callable[[str], bool]:
    """Give a test for whether a name is in a list of names separated by white space."""
    return frozenset(names.split()).__contains__
