"""Which symbols a branch has added or changed, for `--changed`.

Contents are compared here, since `git diff` would run the repository's filters.
"""

import hashlib
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from docshift.errors import SettingsError, SourceError
from docshift.syntax.languages import language_of
from docshift.syntax.parse import Parsed
from docshift.syntax.source import SourceFile, decode_source
from docshift.syntax.symbols import Symbol
from docshift.workspace.discovery.git import Checkout, GitError, ask_git, git_fields, git_text

_BATCH = 100  # files that are read from git at once

Identity = tuple[str, str]  # a symbol's name, and its code without docs or layout
Owners = dict[Identity, set[str]]  # the classes that had such a symbol


class Changes:
    """The working files, compared with the commit at which the branch left a ref."""

    def __init__(self, root: Path, ref: str) -> None:
        self._root, self._ref = root, ref
        try:
            self._checkout = Checkout.read(root)
            self._base = _branch_point(root, ref)
            entries = git_fields(root, "ls-tree", "-r", self._base)
        except GitError as error:
            raise SettingsError(f"{root}: cannot compare with `{ref}`: {error}") from error
        self._blobs: dict[str, str] = {}  # each source file's object id at that commit
        for entry in entries:
            details, _, path = entry.partition("\t")
            if details.startswith("100") and language_of(Path(path)):  # a regular file
                self._blobs[path] = details.split()[2]

    def changed_symbols(self, source: SourceFile) -> list[Symbol]:
        """A file that is new is compared with all that are gone, so any move or split is seen."""
        path, ids = source.path.relative_to(self._root).as_posix(), _object_ids(source.raw)
        if path in self._blobs:
            if self._blobs[path] in ids:
                return []
            before = self._symbols_of([path])
        else:
            if not self._gone_ids.isdisjoint(ids):
                return []
            before = self._gone_symbols
        if before is None:
            raise SourceError(
                f"cannot compare with `{self._ref}`: this clone lacks the earlier contents;"
                f" if it is a partial clone, `git diff {self._base[:12]}` fetches them"
            )
        parsed = source.parsed
        present = {"", *(symbol.owner for symbol in parsed.symbols)}

        def is_unchanged(symbol: Symbol) -> bool:
            # If the class that had it is gone, the class was renamed, as it often is with its file.
            owners = before.get(_identity(parsed, symbol), set())
            return symbol.owner in owners or not owners <= present

        return [symbol for symbol in parsed.documentable if not is_unchanged(symbol)]

    @cached_property
    def _gone(self) -> list[str]:
        checkout = self._checkout
        return [p for p in self._blobs if p not in checkout.tracked or not checkout.has(p)]

    @cached_property
    def _gone_ids(self) -> set[str]:
        return {self._blobs[path] for path in self._gone}

    @cached_property
    def _gone_symbols(self) -> Owners | None:
        return self._symbols_of(self._gone)

    def _symbols_of(self, paths: list[str]) -> Owners | None:
        """Give what some files held at the commit, or None if git cannot give one of them."""
        found: Owners = {}
        try:
            for path, raw in self._contents(paths):
                with suppress(SourceError):
                    parsed = decode_source(Path(path), raw).parsed
                    for symbol in parsed.documentable:
                        found.setdefault(_identity(parsed, symbol), set()).add(symbol.owner)
        except GitError:
            return None
        return found

    def _contents(self, paths: list[str]) -> Iterator[tuple[str, bytes]]:
        for start in range(0, len(paths), _BATCH):
            batch = paths[start : start + _BATCH]
            wanted = "".join(f"{self._blobs[path]}\n" for path in batch).encode()
            reply = io.BytesIO(ask_git(self._root, "cat-file", "--batch", stdin=wanted))
            for path in batch:
                size = reply.readline().split()[-1]
                if not size.isdigit():
                    raise GitError(f"{path} is missing")
                yield path, reply.read(int(size) + 1)[:-1]


def _branch_point(root: Path, ref: str) -> str:
    """Find the merge base of HEAD and `REF`, which may be written `REF...HEAD` or `REF..HEAD`."""
    left, *right = re.split(r"\.\.\.?", ref, maxsplit=1)
    if not (left or right):
        raise GitError("the ref is empty")
    other, head = _commit(root, left or "HEAD"), _commit(root, "HEAD")
    if right and _commit(root, right[0] or "HEAD") != head:
        raise GitError(f"the working files are what is compared, so check out `{right[0]}` first")
    # In the middle of a merge, the working files have what both sides brought.
    merging = git_text(root, "rev-parse", "-q", "--verify", "MERGE_HEAD").split()
    base = git_text(root, "merge-base", other, head, *merging)
    shallow = git_text(root, "rev-parse", "--is-shallow-repository") == "true"
    # Where history is cut off between the two, the true merge base may be in the missing part.
    cut_off = ("rev-list", "--max-parents=0", other, head, f"^{base}")
    if shallow and base not in (other, head) and (not base or git_text(root, *cut_off)):
        raise GitError(
            "this shallow clone does not reach the point where the branch left it;"
            " run `git fetch --unshallow`, or set `fetch-depth: 0` in GitHub Actions"
        )
    if not base:
        raise GitError("it has no history in common with HEAD")
    return base


def _commit(root: Path, ref: str) -> str:
    commit = git_text(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if not commit.isalnum():
        raise GitError(f"`{ref}` is not a git commit here; check the name, or fetch it")
    return commit


def _object_ids(raw: bytes) -> set[str]:
    """Give the ids that git would give some content, by each hash that a repository may use."""
    blob = b"blob %d\0%s" % (len(raw), raw)
    return {
        hashlib.new(name, blob, usedforsecurity=False).hexdigest() for name in ("sha1", "sha256")
    }


def _identity(parsed: Parsed, symbol: Symbol) -> Identity:
    return symbol.name, " ".join(parsed.code(symbol).split())
