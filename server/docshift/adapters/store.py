"""The cache of adapters. Each folder appears complete, and never changes afterwards."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from docshift.adapters.card import Card, read_card
from docshift.atomic import scratch_in
from docshift.cache import cache_folder, digest
from docshift.errors import ModelError, SettingsError, describe

_MEGABYTES = 500
_SAMPLES, _SAMPLE_BYTES = 16, 65536  # of each file of weights, to tell one model from another


@dataclass(frozen=True)
class Adapter:
    folder: Path
    card: Card

    @property
    def id(self) -> str:
        return self.folder.name

    def touch(self) -> None:
        """Record that the adapter was used, so that it is evicted last."""
        with suppress(OSError):
            os.utime(self.folder)


def folders(owner: str | None = None) -> list[Path]:
    """List the cached adapters of one owner or of all, including damaged ones."""
    return sorted(cache_folder("adapters").glob(f"{_prefix(owner) if owner else '[!.]*'}-*"))


def stored(warn: Callable[[str], None], owner: str | None = None) -> list[Adapter]:
    """Give the adapters that can be read, the newest first, and report the others."""
    found = []
    for folder in folders(owner):
        try:
            stamps = tuple((file.name, file.stat().st_ctime_ns) for file in folder.iterdir())
            found.append(Adapter(folder, _card(folder, stamps)))
        except (ModelError, OSError) as error:
            advice = f"`docshift adapters remove {folder.name}` deletes it"
            warn(f"skipping adapter {folder.name}: {describe(error)}; {advice}")
    return sorted(found, key=lambda adapter: adapter.card.created, reverse=True)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with scratch_in(cache_folder("adapters")) as folder:
        folder.mkdir()
        yield folder


def keep(scratch: Path) -> Adapter:
    """Move a finished adapter into the cache, in place of those that it supersedes."""
    card, limit = read_card(scratch), size_limit()
    name = f"{_prefix(card.purpose.owner)}-{digest(repr(card))[:8]}"
    adapter = Adapter(cache_folder("adapters") / name, card)
    remove(adapter.folder)
    scratch.rename(adapter.folder)
    for old in stored(lambda _: None, card.purpose.owner):
        superseded = card.verdict.active or not old.card.verdict.active
        if old.id != name and old.card.purpose == card.purpose and superseded:
            remove(old.folder)
    total = size(adapter.folder)
    for folder in sorted(folders(), key=lambda folder: -folder.stat().st_mtime_ns):
        if folder != adapter.folder and (total := total + size(folder)) > limit:
            remove(folder)
    return adapter


def remove(folder: Path) -> None:
    with scratch_folder() as scratch, suppress(FileNotFoundError):
        shutil.move(folder, scratch)  # The move is atomic, so no reader sees half an adapter.


def size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.glob("*"))


def size_limit() -> int:
    value = os.environ.get("DOCSHIFT_ADAPTER_MB", "").strip() or str(_MEGABYTES)
    if not value.isdecimal():
        raise SettingsError(f"DOCSHIFT_ADAPTER_MB must be a whole number, not {value!r}")
    return int(value) * 10**6


def revision(model: Path) -> str:
    """Name a model's weights by their content, so that the name is the same on every machine."""
    files = sorted([*model.glob("model*.safetensors"), *model.glob("pytorch_model*.bin")])
    return _revision(tuple((file, file.stat().st_mtime_ns) for file in files))


@lru_cache(maxsize=4)
def _revision(files: tuple[tuple[Path, int], ...]) -> str:
    pieces = []
    for path, _ in files:
        with path.open("rb") as file:
            for number in range(_SAMPLES):
                file.seek(path.stat().st_size * number // _SAMPLES)
                pieces.append(file.read(_SAMPLE_BYTES))
    return digest(b"".join(pieces))


@lru_cache(maxsize=64)
def _card(folder: Path, stamps: object) -> Card:
    return read_card(folder)


def _prefix(owner: str) -> str:
    return digest(owner)[:6]
