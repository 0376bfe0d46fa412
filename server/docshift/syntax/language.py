"""What a language must supply."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from docshift.syntax.features import DocSyntax, Ecosystem, Results, Scoping, Wording
from docshift.syntax.lines import Lines
from docshift.syntax.nodes import Scope
from docshift.syntax.signature import Signature
from docshift.syntax.symbols import Symbol

# What follows this line of a query file is about name binding, which indexing does without.
_NAMES = ";; Names"


@dataclass(frozen=True)
class Language:
    """A grammar, the queries that find its scopes, and how to read a scope as a symbol.

    Code outside `languages/` asks these fields what a language does, and never tests its name.
    """

    name: str
    family: str  # languages of one family serve as each other's examples
    suffixes: tuple[str, ...]
    editor_ids: tuple[str, ...]
    styles: tuple[str, ...]  # the first is the default
    load_grammar: Callable[[], object]
    queries: tuple[str, ...]
    read_symbol: Callable[[Scope, Lines], Symbol | None]
    read_module: Callable[[Node, Lines], Symbol | None] = lambda *_: None
    line_comment: str = "//"
    void_type: str = "void"
    # The type that code suggests for the untyped parameter of a given name.
    type_from_use: Callable[[str, str], str] = lambda name, code: ""
    # The encoding that a file's bytes declare.
    encoding: Callable[[bytes], str] = lambda _: "utf-8"
    # These two rewrite source for the grammar without changing any offset: the first so that it
    # parses faster, and the second so that it accepts valid code which it would take for errors.
    speed_up_parsing: Callable[[bytes], bytes] = bytes
    avoid_grammar_gaps: Callable[[bytes], bytes] = bytes
    # The program without its docs according to the language's own parser, if that accepts it.
    fingerprint: Callable[[str], str | None] = lambda _: None

    signature: type[Signature] = Signature
    docs: DocSyntax = field(default_factory=DocSyntax)
    results: Results = field(default_factory=Results)
    scoping: Scoping = field(default_factory=Scoping)
    wording: Wording = field(default_factory=Wording)
    ecosystem: Ecosystem = field(default_factory=Ecosystem)

    @cached_property
    def grammar(self) -> tree_sitter.Language:
        return tree_sitter.Language(self.load_grammar())

    @cached_property
    def symbols_query(self) -> tree_sitter.Query:
        return self._compile(source.partition(_NAMES)[0] for source in self._sources())

    @cached_property
    def names_query(self) -> tree_sitter.Query:
        return self._compile(self._sources())

    def _sources(self) -> list[str]:
        folder = Path(__file__).with_name("languages")
        return [(folder / name).read_text(encoding="utf-8") for name in self.queries]

    def _compile(self, sources: Iterable[str]) -> tree_sitter.Query:
        return tree_sitter.Query(self.grammar, "\n".join(sources))
