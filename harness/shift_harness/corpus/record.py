"""The one form that every corpus takes."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from docshift.cache import digest
from docshift.retrieval.bank.audiences import PUBLIC
from shift_harness.groups import group_by
from shift_harness.inputs import DataError

FORMAT_VERSION = 1
GRANULARITIES = ("org", "repo", "folder")


@dataclass(frozen=True)
class Record:
    org: str
    repo: str
    path: str
    code: str  # a whole function, without its doc
    doc: str  # without delimiters
    summary: str
    language: str
    name: str = ""  # with its class, as in `Account.withdraw`
    line: int = 0  # of the signature, where the file is at hand
    train: bool = False  # whether it is of the training partition
    held_out: bool = False  # whether its repository must never be tuned on
    valid: bool = False  # whether it is of the validation partition
    audience: str = PUBLIC  # who may see it in the example bank

    @cached_property
    def id(self) -> str:
        content = digest(f"{self.name} {self.code} {self.summary}")[:8]
        return f"{self.domain('repo')}/{self.path}#{content}"

    def domain(self, granularity: str) -> str:
        steps = [self.org, self.repo, posixpath.dirname(self.path) or "."]
        return "/".join(steps[: GRANULARITIES.index(granularity) + 1])


@dataclass
class Corpus:
    records: list[Record]
    roots: dict[str, Path] = field(default_factory=dict)  # of the repos whose files are at hand

    @cached_property
    def repos(self) -> dict[str, list[Record]]:
        return grouped(self.records, "repo")

    def with_code(self) -> "Corpus":
        if not any(record.code for record in self.records):
            raise DataError("the corpus has no code, so its domains can only be counted")
        return self


def grouped(records: Iterable[Record], granularity: str) -> dict[str, list[Record]]:
    return group_by(records, lambda record: record.domain(granularity))
