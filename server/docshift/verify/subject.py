"""The function or class that a sentence is about, with all that is known of it."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tree_sitter import Node

from docshift.analysis.evidence import Definition, Evidence
from docshift.analysis.facts import Exit, Facts
from docshift.analysis.words import words
from docshift.syntax.encoding import stored_path
from docshift.syntax.language import Language
from docshift.syntax.nodes import text
from docshift.syntax.symbols import Symbol
from docshift.verify.sentences import Tokens
from docshift.verify.vocabulary import root, roots

_IDENTIFIER = re.compile(r"identifier|constant|variable$|^name$|symbol$")
_CONSTANT = re.compile(r"\b([A-Za-z_]\w*)(?: ?:[^=\n]{1,60})? *=(?![=>]) *([^\n]{1,200})")


@dataclass(eq=False)
class Subject:
    symbol: Symbol
    language: Language
    path: str
    source: str  # the whole file
    facts: Facts
    evidence: Evidence

    def __post_init__(self) -> None:
        self.path = stored_path(self.path)

    @property
    def is_function(self) -> bool:
        return self.symbol.kind not in ("class", "namespace", "module")

    @cached_property
    def delegates(self) -> list[Definition]:
        """The resolved callees and the parent: those that may do the work that a doc describes."""
        parent = [self.evidence.parent] if self.evidence.parent else []
        return [callee for _, callee in self.evidence.callees] + parent

    @cached_property
    def results(self) -> list[Exit]:
        return [each for each in self.facts.exits if each.kind == "return"]

    @cached_property
    def all_exits(self) -> list[Exit]:
        """Its own exits and those of its delegates."""
        return [*self.facts.exits, *(each for d in self.delegates for each in d.facts.exits)]

    @cached_property
    def name_roots(self) -> list[str]:
        """The words of its name, in which `unFollow` is one."""
        return list(map(root, re.sub(r"\bun ", "un", " ".join(words(self.symbol.name))).split()))

    @property
    def gives_function(self) -> bool:
        return {each.shape for each in self.results} == {"function"}

    @cached_property
    def code(self) -> str:
        """Its own code and that of its delegates."""
        return "\n".join([self.facts.code, *(each.facts.code for each in self.delegates)])

    @cached_property
    def prose(self) -> str:
        """What people wrote about its delegates, its parameters and its result."""
        docs = [each.doc.prose for each in self.delegates if each.doc]
        return "\n".join([*docs, *self.evidence.params.values(), self.evidence.result])

    @cached_property
    def support(self) -> str:
        """Its code and the evidence, with the values of the constants that the code names."""
        constants = _constants(self.source)
        used = sorted(set(re.findall(r"\w+", self.facts.code)) & constants.keys())
        return "\n".join([self.symbol.name, self.code, self.prose, *(constants[n] for n in used)])

    @cached_property
    def surroundings(self) -> str:
        """Its path, and the name, bases and doc of its class."""
        owner = self.evidence.owner
        about = owner.doc.prose if owner and owner.doc else ""
        delegates = (each.qualified_name for each in self.delegates)
        return "\n".join([self.path, self.symbol.owner, *self.symbol.bases, about, *delegates])

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(f"{self.support}\n{self.surroundings}")

    @cached_property
    def support_roots(self) -> set[str]:
        return roots(self.support)

    @cached_property
    def known_roots(self) -> set[str]:
        return self.support_roots | roots(self.surroundings)

    @property
    def class_names(self) -> frozenset[str]:
        """The identifiers in the code of its class, or in its own if it is a class or a module."""
        if not self.is_function:
            return self.file_names if self.symbol.kind == "module" else _names(self.symbol.node)
        if self.symbol.parent:
            return _names(self.symbol.parent.node)
        return _names_of_type(self._root, self.symbol.owner) if self.symbol.owner else frozenset()

    @property
    def file_names(self) -> frozenset[str]:
        return _names(self._root)

    @cached_property
    def _root(self) -> Node:
        node = self.symbol.node
        while node.parent:
            node = node.parent
        return node


# These are cached apart from a subject, because all the functions of a file share them.
@lru_cache(maxsize=4)
def _constants(source: str) -> dict[str, str]:
    found = _CONSTANT.findall(source)
    return {name: value for name, value in found if re.match(r"_*[A-Z]|default|max|min", name)}


@lru_cache(maxsize=8)
def _names(top: Node) -> frozenset[str]:
    names, pending = set(), [top]
    while pending:
        node = pending.pop()
        if children := node.named_children:
            pending += children
        elif _IDENTIFIER.search(node.type):
            names.add(text(node).lstrip("@$#:"))
    return frozenset(names)


@lru_cache(maxsize=8)
def _names_of_type(file: Node, owner: str) -> frozenset[str]:
    """Give the identifiers of a type whose methods stand apart from it, at the top of the file."""
    mention = re.compile(rf"[^\n]*\b{re.escape(owner)}\b")
    parts = (node for node in file.named_children if mention.match(text(node)))
    return frozenset().union(*map(_names.__wrapped__, parts))
