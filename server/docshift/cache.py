"""Where Docshift keeps what it knows about workspaces."""

import hashlib
import os
from pathlib import Path

import platformdirs

from docshift.errors import DocshiftError, cache_fault


def cache_root() -> Path:
    root = os.environ.get("DOCSHIFT_CACHE_DIR") or platformdirs.user_cache_dir("docshift", False)
    return Path(root).expanduser().absolute()


def cache_folder(name: str) -> Path:
    """Return a folder of the cache that only this user can enter, creating it if need be."""
    folder = cache_root() / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError("it is read-only")
    except OSError as error:
        raise DocshiftError(cache_fault(error)) from error
    return folder


def digest(data: str | bytes) -> str:
    """Give a short, stable name to some content."""
    raw = data.encode("utf-8", "surrogatepass") if isinstance(data, str) else data
    return hashlib.blake2b(raw, digest_size=12).hexdigest()
