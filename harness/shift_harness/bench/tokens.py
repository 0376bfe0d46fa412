"""Turn prompts and delivered docs into the work that a peer must do."""

import re
from dataclasses import dataclass
from pathlib import Path

from docshift.models.runtimes import tokens

_OPENING = re.compile(r'^(?:r?"""|/\*\*)\s*')


@dataclass(frozen=True)
class Task:
    prompt: list[int]
    length: int  # tokens to write


class Tokens:
    def __init__(self, model: Path) -> None:
        self._encode = tokens.Tokens(model).continuation

    def in_doc(self, doc: str) -> int:
        """Count a doc's tokens after its opening mark, with no line indented."""
        lines = (line.strip() for line in doc.strip().splitlines())
        return len(self._encode(_OPENING.sub("", "\n".join(lines))))

    def task(self, prompt: str, doc: str) -> Task:
        """Where the product declined to write a doc, a peer writes one token."""
        return Task(self._encode(prompt), max(self.in_doc(doc), 1))
