"""A doc's content, apart from its form."""

from dataclasses import dataclass, field

from docshift.config import SECTIONS

# The choices of form that one doc shows, keyed by the fields of `Convention`.
Traits = dict[str, str | int | bool]


@dataclass(frozen=True, slots=True)
class Entry:
    """A parameter, return value, yield or exception. An exception has only a type.

    A type parameter is a parameter named like `<T>`.
    """

    name: str = ""
    type: str = ""
    text: str = ""
    optional: bool = False
    default: str = ""
    prefix: str = ""
    lines: range = field(default=range(0), compare=False)  # in the comment that it was read from
    # Where it starts on its first line and ends on its last, if other text shares either line.
    columns: tuple[int, int] | None = field(default=None, compare=False)
    # The lines of other fields about the same thing: `:type x:`, `:rtype:`, `@phpstan-param`.
    related_lines: tuple[range, ...] = field(default=(), compare=False)


@dataclass(slots=True)
class Doc:
    summary: str = ""
    params: list[Entry] = field(default_factory=list)
    returns: list[Entry] = field(default_factory=list)
    yields: list[Entry] = field(default_factory=list)
    raises: list[Entry] = field(default_factory=list)
    attributes: list[Entry] = field(default_factory=list)
    remark: str = field(default="", kw_only=True)  # a second sentence, in a new doc

    def section(self, name: str) -> list[Entry]:
        entries: list[Entry] = getattr(self, name)
        return entries

    @property
    def prose(self) -> str:
        """The summary, the remark and the text of every entry."""
        entries = (entry.text for name in SECTIONS for entry in self.section(name))
        return " ".join([self.summary, *filter(None, [self.remark]), *entries])


def entry_name(entry: Entry) -> str:
    """Give the name of an entry's parameter, without the marks that authors put around it."""
    return entry.name.strip(" .,:[]`").replace("\\", "")
