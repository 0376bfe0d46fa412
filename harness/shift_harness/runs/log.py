"""A run on disk: its settings, and one line for each finished sample."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from docshift.atomic import SCRATCH, replacing
from docshift.errors import SettingsError
from shift_harness.inputs import DataError, parse_json

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Sample:
    """All that is needed to score one output, and to see how it came about."""

    id: str
    task: str
    method: str
    domain: str
    record: str
    name: str
    language: str
    source: str  # what was to be summarized or implemented
    reference: str
    output: str
    prompts: list[str] = field(default_factory=list)
    examples: list[dict[str, str]] = field(default_factory=list)  # each a `name` and a `summary`
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    folder: Path

    def settings(self) -> dict[str, Any]:
        path = self.folder / "run.json"
        if not path.is_file():
            raise SettingsError(f"{self.folder}: holds no run")
        stored = parse_json(str(path), path.read_text("utf-8-sig"))
        if not isinstance(stored, dict) or stored.get("format") != FORMAT_VERSION:
            raise DataError(f"{path}: this release reads only runs of format {FORMAT_VERSION}")
        return dict(stored["settings"])

    def samples(self) -> list[Sample]:
        """List the finished samples. A last line with no newline was cut off, and is ignored."""
        samples = {}
        for number, line in enumerate(self._finished().splitlines(), 1):
            if line.strip():
                try:
                    sample = Sample(**json.loads(line))
                except (ValueError, TypeError) as error:
                    raise DataError(f"{self._log}:{number}: not a sample") from error
                samples[sample.id] = sample
        return list(samples.values())

    @contextmanager
    def appending(self, settings: dict[str, Any]) -> Iterator[Callable[..., None]]:
        """Start or resume the run, and give a function that writes samples through to disk."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.folder / "lock").acquire(blocking=False)
        except Timeout:
            raise SettingsError(f"{self.folder}: another process is running it") from None
        with lock:
            self._claim(json.loads(json.dumps(settings)))
            with self._log.open("ab") as log:
                log.truncate(len(self._finished()))

                def append(*samples: Sample) -> None:
                    log.writelines(json.dumps(vars(each)).encode() + b"\n" for each in samples)
                    log.flush()
                    os.fsync(log.fileno())

                yield append

    @property
    def _log(self) -> Path:
        return self.folder / "samples.jsonl"

    def _finished(self) -> bytes:
        data = self._log.read_bytes() if self._log.exists() else b""
        return data[: data.rfind(b"\n") + 1]

    def _claim(self, settings: dict[str, Any]) -> None:
        if (self.folder / "run.json").exists():
            stored = self.settings()
            if other := [name for name in settings if stored.get(name) != settings[name]]:
                differs = f"a run with another {', '.join(other)}"
                raise SettingsError(f"{self.folder}: holds {differs}; choose another --out")
        elif any(
            not (path.name == "lock" or path.match(SCRATCH)) for path in self.folder.iterdir()
        ):
            raise SettingsError(f"{self.folder}: holds other files; choose an empty --out")
        else:
            with replacing(self.folder / "run.json") as scratch:
                stored = {"format": FORMAT_VERSION, "settings": settings}
                scratch.write_text(json.dumps(stored, indent=2))
