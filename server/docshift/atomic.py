"""Write a file or a folder so that it appears whole, or not at all."""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

SCRATCH = ".docshift-????????.tmp"
_LONGEST_FILE, _LONGEST_FOLDER = 60, 24 * 3600  # seconds that writing one may take


@contextmanager
def replacing(target: Path, guard: AbstractContextManager[object] | None = None) -> Iterator[Path]:
    """Give a path to write, which is then renamed to `target` while `guard` is held.

    A link at `target` is replaced, not followed. A folder there must be empty.
    """
    with scratch_in(target.parent) as scratch:
        yield scratch
        with guard or nullcontext():
            scratch.replace(target)


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """Give an unused path, and delete what is left there. Also delete what killed runs left."""
    for old in folder.glob(SCRATCH):
        with suppress(OSError):
            longest = _LONGEST_FOLDER if old.is_dir() else _LONGEST_FILE
            if time.time() - old.lstat().st_mtime > longest:
                _delete(old)
    scratch = folder / SCRATCH.replace("?" * 8, secrets.token_hex(4))
    try:
        yield scratch
    finally:
        _delete(scratch)


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
