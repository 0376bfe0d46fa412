"""Ask git what became of files that are gone."""

from collections.abc import Iterable
from contextlib import suppress

from docshift.workspace.discovery.git import Checkout, GitError, git_fields, git_text

# Only commits and the index are compared: reading the working files would run their filters.
_DIFF = ("-r", "-M", "--name-status", "--diff-filter=DR", "--relative", "--no-textconv")


class Renames:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._next: dict[str, str | None] = {}  # a path's next name, or None if it was deleted

    def follow(self, paths: Iterable[str]) -> dict[str, str | None]:
        """Give each path's present name, or None if it was deleted.

        A path is left out if git cannot tell, because the move is not staged or the clone lacks
        the commits or the contents.
        """
        found: dict[str, str | None] = {}
        if paths := list(paths):
            self._learn("diff-index", "--cached", *_DIFF, "HEAD", "--")
        for path in paths:
            with suppress(KeyError):
                found[path] = self._present_name(path)
        return found

    def _present_name(self, start: str) -> str | None:
        path: str | None = start
        seen = set()
        while path and not self._checkout.has(path):
            if path in seen or path in self._checkout.tracked:
                raise KeyError(path)
            seen.add(path)
            if (
                path not in self._next
            ):  # The last commit that touched a missing file moved or deleted it.
                last = ("rev-list", "-1", "HEAD", "--", f":(literal){path}")
                if commit := git_text(self._checkout.root, *last):
                    self._learn("diff-tree", *_DIFF, f"{commit}^", commit, "--")
            path = self._next[path]
        return path

    def _learn(self, *command: str) -> None:
        with suppress(GitError):
            fields = iter(git_fields(self._checkout.root, *command))
            for status in fields:
                old = next(fields)
                self._next.setdefault(old, next(fields) if status.startswith("R") else None)
