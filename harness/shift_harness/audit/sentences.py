"""A doc as the sentences that get labels."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property

from docshift.cache import digest
from docshift.comments.doc import Doc
from docshift.comments.prose import first_sentence, flatten

Key = tuple[str, str, str, str, str]


@dataclass(frozen=True)
class Sentence:
    """A sentence of a summary, or a whole entry. An entry's type is one of its claims."""

    symbol: str  # the id of a pinned symbol
    section: str
    name: str = ""
    type: str = ""
    text: str = ""

    @cached_property
    def key(self) -> Key:
        """What a label is kept under. Case, spacing, backticks and a full stop do not count."""
        text = flatten(self.text.replace("`", "")).removesuffix(".").casefold()
        return self.symbol, self.section, self.name, flatten(self.type), text

    @cached_property
    def id(self) -> str:
        return digest("\n".join(self.key))[:8]

    def __str__(self) -> str:
        head = filter(None, [self.section, self.name, self.type and f"{{{self.type}}}"])
        return f"{' '.join(head)}: {self.text}".rstrip()


def sentences_of(symbol: str, doc: Doc) -> Iterator[Sentence]:
    """Split a doc. An entry with neither a text nor a type claims nothing, and is left out."""
    for section, content in asdict(doc).items():
        if isinstance(content, str):
            yield from (Sentence(symbol, section, text=text) for text in _split(content))
            continue
        for entry in content:
            if (text := flatten(entry["text"])) or entry["type"]:
                yield Sentence(symbol, section, entry["name"], entry["type"], text)


def _split(text: str) -> Iterator[str]:
    rest = flatten(text)
    while rest:
        yield (sentence := first_sentence(rest))
        rest = rest[len(sentence) :].lstrip()
