"""What a language must supply."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import tree_sitter

from docshift.syntax.lines import Lines
from docshift.syntax.nodes import Scope
from docshift.syntax.symbols import Symbol


@dataclass(frozen=True)
class Language:
    """A grammar, the queries that find its scopes, and how to read a scope as a symbol."""

    name: str
    family: str  # languages of one family serve as each other's examples
    suffixes: tuple[str, ...]
    editor_ids: tuple[str, ...]
    styles: tuple[str, ...]  # the first is the default
    load_grammar: Callable[[], object]
    queries: tuple[str, ...]
    read_symbol: Callable[[Scope, Lines], Symbol | None]
    void_type: str = "void"
    # The type that code suggests for the untyped parameter of a given name.
    type_from_use: Callable[[str, str], str] = lambda name, code: ""
    # The encoding that a file's bytes declare.
    encoding: Callable[[bytes], str] = lambda _: "utf-8"
    # The program without its docs according to the language's own parser, if that accepts it.
    fingerprint: Callable[[str], str | None] = lambda _: None

    @cached_property
    def grammar(self) -> tree_sitter.Language:
        return tree_sitter.Language(self.load_grammar())

    @cached_property
    def query(self) -> tree_sitter.Query:
        folder = Path(__file__).with_name("languages")
        sources = [(folder / name).read_text(encoding="utf-8") for name in self.queries]
        return tree_sitter.Query(self.grammar, "\n".join(sources))
