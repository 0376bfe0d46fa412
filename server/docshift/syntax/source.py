"""Read a source file, and replace it without harm."""

import codecs
import os
import shutil
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from docshift.cache import cache_folder
from docshift.errors import SourceError, describe
from docshift.syntax.languages import BY_SUFFIX, language_of
from docshift.syntax.limits import check_size
from docshift.syntax.parse import Parsed

_LONGEST_SAVE = 60  # seconds


@dataclass(frozen=True)
class SourceFile:
    """A file as it was read."""

    path: Path
    raw: bytes
    encoding: str
    parsed: Parsed

    def check_writable(self) -> None:
        """Refuse a file that could not be replaced, before work is spent on it."""
        real = self.path.resolve()
        if not os.access(real, os.W_OK) or not real.stat().st_mode & 0o222:
            raise SourceError("the file is read-only")

    def encode(self, text: str) -> bytes:
        if self.parsed.text.encode(self.encoding, "replace") != self.raw:
            raise SourceError(f"saving it as {self.encoding} would change other bytes")
        return text.encode(self.encoding)

    def replace(self, text: str) -> None:
        """Save new text atomically, keeping the encoding, permissions, owner and any symlink."""
        real = self.path.resolve()
        try:
            _sweep(real.parent)
            descriptor, name = tempfile.mkstemp(".tmp", ".docshift-", real.parent)
            scratch = Path(name)
            try:
                with os.fdopen(descriptor, "wb") as file:
                    file.write(self.encode(text))
                    file.flush()
                    os.fsync(file.fileno())
                with suppress(PermissionError, AttributeError):  # Windows has no chown.
                    os.chown(scratch, real.stat().st_uid, real.stat().st_gid)
                shutil.copystat(real, scratch)
                os.utime(scratch)
                with FileLock(cache_folder("process") / "saving.lock"):
                    if real.read_bytes() != self.raw:
                        raise SourceError("changed on disk in the meantime; left as it is")
                    scratch.replace(real)
            finally:
                scratch.unlink(missing_ok=True)
        except OSError as error:
            raise SourceError(f"cannot save: {describe(error)}") from error


def _sweep(folder: Path) -> None:
    """Delete the scratch files of saves that were killed."""
    for file in folder.glob(".docshift-????????.tmp"):
        with suppress(OSError):
            if time.time() - file.lstat().st_mtime > _LONGEST_SAVE:
                file.unlink()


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
    if b"\0" in raw[:200]:
        raise SourceError("binary or UTF-16 data; save it as UTF-8")
    try:
        encoding = "utf-8-sig" if raw.startswith(codecs.BOM_UTF8) else language.encoding(raw)
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise SourceError(f"line {line} is not valid {error.encoding}") from error
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise SourceError(describe(error)) from error
    return SourceFile(path, raw, encoding, Parsed(text, language))
