"""What a command prints: results on standard output, and everything else on standard error."""

import difflib
import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

from rich.console import Console, RenderableType
from rich.filesize import decimal
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeRemainingColumn
from rich.text import Text

from docshift.cli.skipped import Skipped
from docshift.models.download import download_notice
from docshift.syntax.encoding import is_utf16, utf16_as_utf8

_LOG_SECONDS = 60  # between lines of progress, where there is no terminal for a bar
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def shown(path: Path) -> str:
    """Give a path as the user would type it here."""
    here = Path.cwd().resolve()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


class Output:
    def __init__(self) -> None:
        self.unsatisfied = False  # whether there were findings
        self.skipped = Skipped()
        self._errors: set[str] = set()
        self._announced: set[str] = set()  # downloads
        self._explained: set[Path] = set()
        self._console = Console(stderr=True, soft_wrap=True)
        self._results = Console(soft_wrap=True, width=None if sys.stdout.isatty() else 160)
        self._progress = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TextColumn("{task.fields[count]}"),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            speed_estimate_period=3600,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._tasks: dict[str, TaskID] = {}
        self._logged = time.monotonic()

    @contextmanager
    def bars(self) -> Iterator[None]:
        """Show progress while the block runs."""
        try:
            with self._progress:
                yield
        finally:
            for task in self._tasks.values():
                self._progress.remove_task(task)
            self._tasks.clear()

    def counter(self, title: str) -> Callable[[int, int], None]:
        return lambda done, total: self._advance(title, done, total, f"{done}/{total}")

    def downloading(self, name: str, done: int, total: int) -> None:
        if total and name not in self._announced:
            self._announced.add(name)
            self.note(download_notice(name, total))
        count = f"{decimal(done)}/{decimal(total)}" if total else ""
        self._advance(f"Downloading {name}", done, total, count)

    def _advance(self, title: str, done: int, total: int, count: str) -> None:
        if title not in self._tasks:
            self._tasks[title] = self._progress.add_task(title, count=count)
        task, over = self._tasks[title], 0 < total <= done
        self._progress.update(
            task, completed=done, total=total or None, count=count, visible=not over
        )
        if not self._console.is_terminal and time.monotonic() - self._logged > _LOG_SECONDS:
            self._logged = time.monotonic()
            left = next(each for each in self._progress.tasks if each.id == task).time_remaining
            self.note(f"{title}: {count}" + (f", {timedelta(seconds=left)} left" if left else ""))

    def note(self, message: str, style: str = "") -> None:
        self._console.print(Text(_printable(message), style))

    def warn(self, message: str) -> None:
        self.note(f"warning: {message}", "yellow")

    def error(self, message: str) -> None:
        if message not in self._errors:
            self._errors.add(message)
            self.note(f"error: {message}", "red")

    def skip(self, path: Path, reason: str, name: str = "") -> None:
        """Count a skipped file. One that the user asked for by `name` gets a line of its own."""
        if name and path not in self._explained:
            self._explained.add(path)
            self.note(f"{name}: skipped, because it is {reason}")
        self.skipped.files[path] = reason

    def report_skipped(self) -> None:
        if summary := self.skipped.summary():
            self.note(summary)

    @property
    def failed(self) -> bool:
        return bool(self._errors)

    def record(self, fields: dict[str, Any]) -> None:
        self._write(json.dumps(fields).encode() + b"\n")

    def line(self, text: str) -> None:
        self._write(_printable(text).encode() + b"\n")

    def table(self, fields: dict[str, Any]) -> None:
        for name, value in fields.items():
            text = ", ".join(value) if isinstance(value, list) else str(value)
            text = {"None": "none", "True": "yes", "False": "no"}.get(text, text)
            self._results.print(Text.assemble((f"{name:<12}", "bold"), _printable(text)))

    def show(self, result: RenderableType) -> None:
        with self._results.capture() as capture:
            self._results.print(result, soft_wrap=False)
        self._write(capture.get().encode())

    def diff(self, path: str, before: bytes, after: bytes) -> None:
        """Print a unified diff: coloured on a terminal, and elsewhere fit for `git apply`."""
        if is_utf16(before) and before != after:
            self.note(f"{path} is UTF-16. Its diff is shown as UTF-8, so git cannot apply it.")
        old, new = (re.findall(rb"[^\n]*\n|[^\n]+", utf16_as_utf8(raw)) for raw in (before, after))
        a, b = (os.fsencode(f"{side}/{path.lstrip('/')}") for side in "ab")
        lines = [
            line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
            for line in difflib.diff_bytes(difflib.unified_diff, old, new, a, b)
        ]
        if self._results.is_terminal:
            with self._results.capture() as capture:
                for number, line in enumerate(lines):
                    text = _printable(line.decode(errors="replace").rstrip().expandtabs(4))
                    style = "bold" if number < 2 else _DIFF_STYLES.get(text[:1], "")
                    self._results.print(Text(text, style))
            lines = [capture.get().encode()]
        self._write(b"".join(lines))

    def _write(self, data: bytes) -> None:
        live = self._progress.live.is_started
        if live:
            self._progress.stop()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        if live:
            self._progress.start()


def _printable(text: str) -> str:
    """Keep a file's name or content from acting on the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
