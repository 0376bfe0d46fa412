"""The bank that a user built from a corpus: source files under `org/repo/`, and their index."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from docshift.cache import cache_folder
from docshift.workspace.index import Index, Progress
from docshift.workspace.scan import scan
from docshift.workspace.vectors import Vectors

LARGE = 50_000  # vectors. An exact search of this many takes 3 ms.


def bank_root() -> Path:
    return cache_folder("bank-1") / "files"  # The number is the format's version.


class CorpusBank:
    def __init__(self) -> None:
        self.index = Index(bank_root(), "corpus")
        self.vectors = Vectors(self.index)

    def refresh(self, progress: Progress) -> None:
        self.index.refresh(scan(self.index.root), progress)


def open_bank() -> CorpusBank | None:
    """Only `replacing` changes the files, so they are read again only if the index was lost."""
    bank = CorpusBank() if bank_root().is_dir() else None
    if bank and not bank.index.database.rows("SELECT 1 FROM files LIMIT 1"):
        bank.refresh(lambda *_: None)
    return bank


@contextmanager
def replacing() -> Iterator[Path]:
    """Give a folder to fill, which then takes the place of the bank's."""
    with tempfile.TemporaryDirectory(dir=bank_root().parent) as scratch:
        (new := Path(scratch, "new")).mkdir()
        yield new
        with suppress(FileNotFoundError):
            bank_root().rename(Path(scratch, "old"))
        new.rename(bank_root())
