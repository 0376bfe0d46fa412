"""What the parser knows about a function or class. Offsets count UTF-8 bytes."""

import re
from dataclasses import dataclass, field

from tree_sitter import Node

_ITERATOR = re.compile(
    r"(?:\w+\.)?(?:Async)?(?:Iterator|Iterable\w*|Generator)[\[<]([^,\[<]*)[\]>,].*"
)


@dataclass(frozen=True, slots=True)
class Param:
    """One parameter. A destructured one has an invented name, and its keys as children."""

    name: str
    type: str = ""
    default: str = ""
    optional: bool = False
    prefix: str = ""  # `*`, `**` or `...`
    evident_type: str = ""  # inferred from the default value
    children: tuple["Param", ...] = ()

    @property
    def names(self) -> list[str]:
        return [name for child in self.children for name in child.names] or [self.name]


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a doc goes: `lead`, the doc and `trail` replace the bytes from `start` to `end`."""

    start: int
    end: int
    indent: str
    lead: str = ""
    trail: str = ""
    may_add_gap: bool = False  # whether a blank line may follow the doc
    obstacle: str = ""  # why nothing can go there


@dataclass(frozen=True, slots=True)
class Comment:
    """An existing doc, delimiters included."""

    start: int
    end: int
    text: str
    indent: str
    gap: bool  # whether a blank line follows


@dataclass(slots=True)
class Symbol:
    """A function, method or class, from its first decorator or keyword to its end."""

    name: str
    kind: str  # one of `config.KINDS`, by form alone: never private, override or test
    start: int
    end: int
    line: int  # of the signature, from 1
    placement: Placement
    doc: Comment | None = None
    owner: str = ""
    bases: tuple[str, ...] = ()  # of the class, or of the class that owns the method
    private: bool = False
    overrides: bool = False  # as far as the file itself shows
    broken: bool = False
    params: tuple[Param, ...] = ()
    attributes: tuple[Param, ...] = ()  # the public ones of a class
    record: bool = False  # a class whose fields are its parameters, such as a dataclass
    type_params: tuple[str, ...] = ()
    returns: bool = False
    return_type: str = ""
    evident_return_type: str = ""
    yields: bool = False
    raises: tuple[str, ...] = ()
    # Each raise that leaves the function, with its type, which is empty where the code hides it.
    raise_sites: tuple[tuple[Node, str], ...] = field(default=(), repr=False, compare=False)
    asynchronous: bool = False
    wrapped: bool = False  # has a decorator that may change what it takes or returns
    # What the program does with the doc: shows it as "help", or parses it as a "grammar" rule.
    doc_use: str = ""
    node: Node = field(init=False, repr=False, compare=False)
    parent: "Symbol | None" = field(default=None, repr=False, compare=False)
    members: list["Symbol"] = field(default_factory=list, repr=False, compare=False)  # of a class
    _member_names: set[str] | None = field(default=None, repr=False, compare=False)
    _attribute_types: dict[str, str] | None = field(default=None, repr=False, compare=False)

    def has_member(self, name: str) -> bool:
        if self._member_names is None:
            self._member_names = {member.name for member in self.members}
        return name in self._member_names

    def attribute_type(self, name: str) -> str:
        if self._attribute_types is None:
            self._attribute_types = {each.name: each.type for each in reversed(self.attributes)}
        return self._attribute_types.get(name, "")

    @property
    def qualified_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def function(self) -> "Symbol":
        """The function whose parameters the doc lists: a class's constructor, or the symbol."""
        return next((member for member in self.members if member.kind == "constructor"), self)

    @property
    def param_names(self) -> list[str]:
        return [name for param in self.params for name in param.names]

    @property
    def yielded_type(self) -> str:
        item = _ITERATOR.fullmatch(self.return_type)
        return item[1] if item else ""

    @property
    def raised_names(self) -> list[str]:
        return [name.lstrip("\\") for name in self.raises]

    @property
    def documented(self) -> bool:
        """Whether it has a doc with something in it."""
        return self.doc is not None and bool(self.doc.text.lstrip("rRuU").strip("\"'/*# \t\r\n"))

    @property
    def void(self) -> bool:
        """Whether it is a function that neither returns nor yields a value."""
        return not (
            self.returns
            or self.yields
            or self.kind in ("class", "namespace", "module", "constructor")
        )

    @property
    def annotated(self) -> bool:
        return bool(self.return_type) or any(param.type for param in self.params)
