"""Find and delete what the cache no longer needs. All that is deleted here can be built again."""

import os
import re
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from docshift.atomic import SCRATCH
from docshift.cache import cache_folder, cache_root
from docshift.errors import EXPECTED
from docshift.workspace.index.database import delete_unless_open
from docshift.workspace.index.location import read_note
from docshift.workspace.index.store import VERSION

_DAY = 24 * 3600
_UNREACHABLE_DAYS = 90  # since it was last opened, after which an absent drive's index goes too
_WAIT_SECONDS = 2
_DIGEST = "[0-9a-f]" * 24  # a glob for the names that Docshift gives its own files
_COMPANIONS = (".graph", ".seal", ".root")


@dataclass(frozen=True)
class Item:
    kind: str  # "index", "converted" or "scratch"
    path: Path  # an index's database, or else a folder
    state: str
    stale: bool  # whether it is evicted unasked
    workspace: Path | None = None

    def size(self) -> int:
        if self.kind != "index":
            return disk_size(self.path)
        endings = (".sqlite", ".sqlite-wal", ".sqlite-shm", *_COMPANIONS)
        return sum(disk_size(self.path.with_suffix(ending)) for ending in endings)

    def delete(self) -> bool:
        """Delete it, unless it is an index that some process has open."""
        if self.kind != "index":
            shutil.rmtree(self.path)
            return True
        if not delete_unless_open(self.path, map(self.path.with_suffix, _COMPANIONS)):
            return False
        if self.state == "old format":
            with suppress(OSError):  # They hold other indexes still.
                self.path.parent.rmdir()
                self.path.parents[1].rmdir()
        return True


def disk_size(path: Path) -> int:
    """Count the bytes of a file, or of the files under a folder, without following links."""
    below = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
    total = 0
    for file in below if path.is_dir() else [path]:
        with suppress(OSError):  # Another process may be deleting it.
            total += file.lstat().st_size
    return total


def rebuildable() -> Iterator[Item]:
    """List the indexes, the converted models, and what killed commands left behind."""
    root = cache_root()
    for folder in sorted(root.glob("index-*")):
        if version := re.fullmatch(r"index-([0-9]+)", folder.name):
            files = folder.glob(f"{_DIGEST}/{_DIGEST}.*")
            for file in sorted({f.with_name(f"{f.name.partition('.')[0]}.sqlite") for f in files}):
                yield _index(file, int(version[1]))
    for folder in sorted(root.glob(f"converted/{_DIGEST}")):
        yield Item("converted", folder, "present", stale=False)
    scratch = [f"{name}/{SCRATCH}" for name in ("converted", "adapters", "trees")]
    # A command that was killed while it replaced the bank may have left the only copy there.
    scratch += [f"bank-1/{SCRATCH}"] if (root / "bank-1" / "files").is_dir() else []
    for folder in (folder for pattern in scratch for folder in root.glob(pattern)):
        if folder.is_dir() and not folder.is_symlink() and _age(folder) > _DAY:
            yield Item("scratch", folder, "abandoned", stale=True)


def _index(file: Path, version: int) -> Item:
    if version != VERSION:
        older = version < VERSION
        return Item("index", file, "old format" if older else "newer format", stale=older)
    if (note := read_note(file)) is None:
        return Item("index", file, "damaged", stale=True)
    state = note.state()
    forgotten = _age(file.with_suffix(".root")) > _UNREACHABLE_DAYS * _DAY
    stale = state == "deleted" or (state == "unreachable" and forgotten)
    return Item("index", file, state, stale, note.root)


def _age(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:
        return 0


def evict_if_due(grown: bool) -> None:
    """Evict once a day, and when the cache has `grown` by a workspace. Otherwise it is one stat."""
    stamp = cache_folder(f"index-{VERSION}") / "evicted"
    if grown or not 0 < _age(stamp) < _DAY:
        stamp.touch()
        # A look at a network drive that is down can hang, and must not hold up the command.
        thread = threading.Thread(target=_evict, daemon=True)
        thread.start()
        thread.join(_WAIT_SECONDS)


def _evict() -> None:
    """What fails is left for next time, and `docshift cache --clean` says why it failed."""
    with suppress(*EXPECTED):
        for item in rebuildable():
            if item.stale:
                with suppress(*EXPECTED):
                    item.delete()
