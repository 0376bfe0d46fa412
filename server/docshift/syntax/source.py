"""Read a source file, and replace it without harm."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from docshift.atomic import replacing
from docshift.cache import cache_folder
from docshift.errors import SourceError, describe
from docshift.syntax.encoding import read_bom, stand_ins
from docshift.syntax.languages import BY_SUFFIX, language_of
from docshift.syntax.limits import check_size
from docshift.syntax.parse import Parsed

_NOT_ASCII = bytes(range(0x80, 0x100))


@dataclass(frozen=True)
class SourceFile:
    """A file as it was read."""

    path: Path
    raw: bytes
    encoding: str
    parsed: Parsed
    # The characters that stand for invalid bytes, each with the byte's surrogate.
    invalid_bytes: dict[str, str] = field(default_factory=dict)

    def check_writable(self) -> None:
        """Refuse a file that could not be replaced, before work is spent on it."""
        real = self.path.resolve()
        if not os.access(real, os.W_OK) or not real.stat().st_mode & 0o222:
            raise SourceError("the file is read-only")

    def check_storable(self, text: str) -> None:
        """Refuse new text that the file cannot hold.

        The real encoding of a file with invalid bytes is unknown, so it can take only ASCII and
        the characters that it has already.
        """
        if self.invalid_bytes and (new := [c for c in set(text) - self._characters if c > "\x7f"]):
            raise SourceError(
                f"the file is not valid {self.encoding}, so `{min(new)}` cannot be added to it;"
                f" save it as {self.encoding} first"
            )

    @cached_property
    def _characters(self) -> set[str]:
        return set(self.parsed.text)

    def encode(self, text: str) -> bytes:
        """Give the bytes that the file would have with this text."""
        self.check_storable(text)
        if self._bytes_of(self.parsed.text) != self.raw:
            raise SourceError(f"saving it as {self.encoding} would change other bytes")
        return self._bytes_of(text)

    def _bytes_of(self, text: str) -> bytes:
        restored = text.translate(str.maketrans(self.invalid_bytes))
        try:
            return read_bom(self.raw)[0] + restored.encode(self.encoding, "surrogateescape")
        except UnicodeError as error:
            raise SourceError(f"it cannot be saved as {self.encoding}") from error

    def replace(self, text: str) -> None:
        """Save new text atomically, keeping the encoding, permissions, owner and any symlink."""
        real = self.path.resolve()
        try:
            with replacing(real, self._still_unchanged(real)) as scratch:
                scratch.touch(0o600, exist_ok=False)
                with scratch.open("wb") as file:
                    file.write(self.encode(text))
                    file.flush()
                    os.fsync(file.fileno())
                with suppress(PermissionError, AttributeError):  # Windows has no chown.
                    os.chown(scratch, real.stat().st_uid, real.stat().st_gid)
                shutil.copystat(real, scratch)
                os.utime(scratch)
        except OSError as error:
            raise SourceError(f"cannot save: {describe(error)}") from error

    @contextmanager
    def _still_unchanged(self, real: Path) -> Iterator[None]:
        with FileLock(cache_folder("process") / "saving.lock"):
            if real.read_bytes() != self.raw:
                raise SourceError("changed on disk in the meantime; left as it is")
            yield


def read_source(path: Path) -> SourceFile:
    return decode_source(path, read_bytes(path))


def read_bytes(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size)
        if not path.is_file():
            raise SourceError("not a regular file")
        return path.read_bytes()
    except OSError as error:
        raise SourceError(describe(error)) from error


def decode_source(path: Path, raw: bytes) -> SourceFile:
    language = language_of(path)
    if language is None:
        raise SourceError(f"not a supported language ({' '.join(BY_SUFFIX)})")
    bom, encoding = read_bom(raw)
    try:
        # A declaration is ASCII, and Python's reader of it fails on invalid bytes nearby.
        encoding = encoding or language.encoding(raw.translate(None, _NOT_ASCII))
        text = raw.removeprefix(bom).decode(encoding, "surrogateescape")
    except UnicodeDecodeError as error:
        raise SourceError(f"byte {len(bom) + error.start} is not valid {encoding}") from error
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise SourceError(describe(error)) from error
    if "\0" in text[:200]:
        raise SourceError("binary data, UTF-32, or UTF-16 without a BOM; save it as UTF-8")
    chosen = stand_ins(text)
    parsed = Parsed(text.translate(str.maketrans(chosen)) if chosen else text, language)
    return SourceFile(path, raw, encoding, parsed, {new: old for old, new in chosen.items()})
