"""A documented symbol, as the index keeps it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docshift.comments.doc import Doc, Entry
from docshift.config import SECTIONS


@dataclass(frozen=True, slots=True)
class Example:
    path: str
    line: int
    owner: str
    name: str
    kind: str
    code: str
    doc: Doc
    declared: dict[str, str]  # each parameter's type in the code, if it has one
    origin: str = "repo"  # or "org" or "bank"
    root: Path = Path()  # that `path` is relative to

    @property
    def qualified_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


def pack(doc: Doc, declared: dict[str, str]) -> str:
    sections = [[(e.name, e.type, e.text) for e in doc.section(name)] for name in SECTIONS]
    return json.dumps([doc.summary, sections, declared])


def unpack(packed: str) -> tuple[Doc, dict[str, Any]]:
    summary, sections, declared = json.loads(packed)
    return Doc(summary, *([Entry(*entry) for entry in section] for section in sections)), declared
