"""The workspaces behind the open files, indexed in the background."""

import asyncio
import logging
import time
from collections.abc import Callable
from pathlib import Path

from docshift.errors import EXPECTED
from docshift.lsp.job import in_thread
from docshift.workspace.workspace import Workspace

_FRESH_SECONDS = 30  # Files also change behind the editor's back, as when a branch is switched.
_log = logging.getLogger(__name__)


class Workspaces:
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._opened: dict[Path, asyncio.Future[Workspace]] = {}
        self._checked: dict[Path, float] = {}
        self._refreshes: dict[Path, asyncio.Task[None]] = {}
        self._stale: set[Path] = set()

    def get(self, root: Path) -> "asyncio.Future[Workspace]":
        """Give a workspace, which is done once it has been indexed for the first time."""
        opened = self._opened.get(root)
        if opened is None or (opened.done() and opened.exception()):
            opened = self._opened[root] = in_thread(lambda: _open(root))
            opened.add_done_callback(lambda done: done.exception() or self._changed())
            self._checked[root] = time.monotonic()
        elif time.monotonic() - self._checked[root] > _FRESH_SECONDS:
            self.refresh(root)
        return opened

    def refresh(self, root: Path) -> None:
        """Refresh the index soon. Requests go on being answered from the index as it is."""
        self._checked[root] = time.monotonic()
        self._stale.add(root)
        running = self._refreshes.get(root)
        if root in self._opened and (running is None or running.done()):
            self._refreshes[root] = asyncio.create_task(self._refresh(root))

    async def _refresh(self, root: Path) -> None:
        try:
            workspace = await self._opened[root]
            while root in self._stale:
                self._stale.discard(root)
                await in_thread(workspace.refresh)
        except EXPECTED:
            # The next request opens it again, and says what is wrong.
            self._opened.pop(root, None)
        self._changed()


def _open(root: Path) -> Workspace:
    workspace = Workspace(root)
    warnings = (*workspace.domain.warnings, *workspace.settings.warnings)
    for problem in (*warnings, *workspace.refresh()):
        _log.warning("%s", problem)
    return workspace
