"""What a function's own code shows: how it ends, what it changes and what it calls."""

from dataclasses import dataclass, field
from typing import Literal

# What an expression evidently is. "none" is None, null, nil or undefined. "empty" is an empty
# string or collection, or an empty Optional. "error" is a Go error that is not nil.
Shape = Literal[
    "none",
    "empty",
    "true",
    "false",
    "boolean",
    "number",
    "string",
    "collection",
    "object",
    "function",
    "markup",
    "self",
    "error",
    "unknown",
]


@dataclass(frozen=True, slots=True)
class Condition:
    """Something that is so wherever a statement runs."""

    code: str  # a test as it is written, on one line, or the types that a handler catches
    # Plain English that may follow "if", such as "`size` is negative". It is empty where the test
    # cannot be put plainly, exactly and in terms that a caller knows.
    clause: str = ""
    negated: bool = False  # the statement runs where the test fails, as in an `else`
    # "callback" marks code in an inner function, which may run later or never.
    kind: Literal["test", "catch", "loop", "callback"] = "test"
    opposite: str = field(default="", compare=False)  # the clause for where this is not so


@dataclass(frozen=True, slots=True)
class Exit:
    """One way in which a function ends, or yields."""

    kind: Literal["return", "yield", "raise", "respond"]
    # The expression as it is written, or the exception's type. Empty for a bare return.
    value: str = ""
    shape: Shape = "unknown"
    conditions: tuple[Condition, ...] = ()  # those around it, the outermost first
    message: str = ""  # of an exception, an error or an HTTP response, without its quotes
    status: int = 0  # the HTTP status of a response or an exception
    clause: str = field(default="", compare=False)  # when a returned test is true, in English


@dataclass(frozen=True, slots=True)
class Change:
    """A write that a caller can see."""

    target: str  # such as `self.balance` or `items`
    owner: Literal["self", "param", "outer"]
    how: Literal["set", "add", "remove", "clear", "other"] = "set"
    conditions: tuple[Condition, ...] = ()


@dataclass(frozen=True, slots=True)
class Call:
    name: str  # the function, method or class, without its receiver
    receiver: str = ""  # as it is written, such as `self`, `super()` or `this.repo`
    arguments: tuple[tuple[str, str], ...] = ()  # each one's keyword or "", and its code
    returned: bool = False  # the function's result is this call's, at once or through a variable
    conditions: tuple[Condition, ...] = ()


@dataclass(frozen=True, slots=True)
class Facts:
    code: str = ""  # the source without docs and comments
    exits: tuple[Exit, ...] = ()  # in the order of the source
    # Whether the result can be None, null, nil or undefined. None means that the code cannot tell.
    nullable: bool | None = None
    changes: tuple[Change, ...] = ()
    calls: tuple[Call, ...] = ()
    handed_on: tuple[str, ...] = ()  # parameters whose only use is as a whole argument of calls
    unused: tuple[str, ...] = ()  # parameters that the body never names
    abstract: bool = False  # it has no body, or one that only stands in for a subclass's
