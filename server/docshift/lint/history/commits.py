"""A file's committed versions."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from docshift.workspace.discovery.git import git, git_text

RECENT_COMMITS = 50
_MAX_VERSIONS = 500
# Each option stops git from running a program that the repository's config names.
_LOG = ("log", "--no-show-signature", "--no-ext-diff", "--no-textconv")
_CHANGES = ("--first-parent", "--diff-merges=first-parent", "--raw", "--no-abbrev", "--format=")
_BLOB_BEFORE = re.compile(r"(?m)^:1\d+ \d+ (\w+) ")


def committed_versions(path: Path, recent: bool) -> Iterator[bytes]:
    """Give a file as it is at HEAD, and then before each change, through renames.

    `recent` looks only at the last `RECENT_COMMITS`. If git lacks a version, as in a shallow or
    partial clone, the list ends there instead of skipping it.
    """
    found = git_text(path.parent, "rev-parse", "HEAD", f"HEAD:./{path.name}").split()
    if len(found) != 2 or (content := git(path.parent, "cat-file", "blob", found[1])) is None:
        return
    yield content
    for blob in _earlier_blobs(path, found[0], recent):
        if (content := git(path.parent, "cat-file", "blob", blob)) is None:
            return
        yield content


@lru_cache(maxsize=32)  # An editor asks again at each pause in typing.
def _earlier_blobs(path: Path, head: str, recent: bool) -> list[str]:
    limit = ["--ignore-missing", f"^{head}~{RECENT_COMMITS}"] if recent else []
    follow = ["--follow", f"--max-count={_MAX_VERSIONS}", *limit, head, "--"]
    log = git_text(path.parent, *_LOG, *_CHANGES, *follow, f":(literal){path.name}")
    return _BLOB_BEFORE.findall(log)
