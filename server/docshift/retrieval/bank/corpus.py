"""The bank that a user built from a corpus: source files under `org/repo/`, and their indexes."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from docshift.atomic import replacing, scratch_in
from docshift.cache import cache_folder, digest
from docshift.models.download import no_progress
from docshift.retrieval.bank.audiences import (
    PUBLIC,
    UNKNOWN,
    paths_for,
    read_audiences,
    write_audiences,
)
from docshift.workspace.discovery.scan import scan
from docshift.workspace.index.store import Index, Progress
from docshift.workspace.index.vectors import Vectors

LARGE = 50_000  # vectors. An exact search of this many takes 3 ms.


def bank_root() -> Path:
    return cache_folder("bank-1") / "files"  # The number is the format's version.


def _lock() -> FileLock:
    """Held by whoever reads or changes the files, so that they and their audiences agree."""
    return FileLock(bank_root().with_name("lock"))


def bank_audiences() -> dict[str, str]:
    """Give the audience of each repository in the bank."""
    if not bank_root().is_dir():
        return {}
    with _lock():
        return read_audiences(bank_root())


class CorpusBank:
    """The part of the bank that is for one audience. No other code enters its index."""

    def __init__(self, audience: str) -> None:
        self.audience = audience
        self.index = Index(bank_root(), f"corpus {audience}")
        self.vectors = Vectors(self.index)

    def refresh(self, progress: Progress) -> None:
        """Read the files again if the bank was replaced or shared anew, or the index was lost."""
        root = self.index.root
        with _lock():
            audiences = read_audiences(root) if root.is_dir() else {}
            written = root.stat().st_mtime_ns if audiences else 0
            stamp = int(digest(repr((written, audiences)))[:7], 16)
            if self.index.label != stamp:
                self.index.refresh(paths_for(self.audience, audiences, scan(root)), progress)
                self.index.label = stamp


def open_banks(org_key: str, warn: Callable[[str], None]) -> list[CorpusBank]:
    """Open the parts of the bank that an org may see, its own first."""
    audiences = bank_audiences()
    if notice := unknown_origin_notice(audiences):
        warn(notice)
    banks = [CorpusBank(each) for each in (org_key, PUBLIC) if each and each in audiences.values()]
    for bank in banks:
        bank.refresh(no_progress)
    return banks


def unknown_origin_notice(audiences: Mapping[str, str]) -> str:
    unknown = sorted(repo for repo, audience in audiences.items() if audience == UNKNOWN)
    if not unknown:
        return ""
    named = unknown[0] + (f" and {len(unknown) - 1} more" if len(unknown) > 1 else "")
    return (
        f"the example bank keeps {named} out of prompts: that code was stored without its origin,"
        " and may be private. Build the bank again from its sources, or run"
        " `shift-harness bank --share ORG/REPO --with HOST/ORG` (or `--with public`)"
    )


def change_audiences(changes: Mapping[str, str]) -> None:
    with _lock():
        write_audiences(bank_root(), {**read_audiences(bank_root()), **changes})


@contextmanager
def replacing_bank(audiences: Mapping[str, str]) -> Iterator[Path]:
    """Give a folder to fill with these repositories, which then takes the place of the bank's."""
    with scratch_in(bank_root().parent) as old, replacing(bank_root(), _set_aside(old)) as new:
        new.mkdir()
        yield new
        write_audiences(new, audiences)


@contextmanager
def _set_aside(old: Path) -> Iterator[None]:
    with _lock():
        with suppress(FileNotFoundError):
            bank_root().rename(old)
        yield
