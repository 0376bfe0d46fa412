"""What people already wrote about the things that a function uses, and their code."""

from dataclasses import dataclass, field

from docshift.analysis.facts import Call, Facts
from docshift.comments.doc import Doc


@dataclass(frozen=True, slots=True)
class Definition:
    """A function or class of the same repository."""

    path: str
    qualified_name: str
    facts: Facts
    doc: Doc | None = None  # only one that a person wrote, and that is no placeholder


@dataclass(frozen=True, slots=True)
class Evidence:
    parent: Definition | None = None  # the method that it overrides, or a class's base class
    owner: Definition | None = None  # the class that it belongs to
    # The calls that resolve to one definition, those that matter most to its doc first.
    callees: tuple[tuple[Call, Definition], ...] = ()
    # For a parameter, what a person wrote about this very value: the entry of the parent or of
    # the callee to which it is only handed on, or the comment on it or on the field that takes it.
    params: dict[str, str] = field(default_factory=dict)
    # What a person wrote about the result: the parent's entry, that of the callee whose result
    # is returned on every path, or the comment on the field that a getter returns.
    result: str = ""
