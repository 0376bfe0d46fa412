"""Time a release of the product through the interfaces that users call."""

import asyncio
import json
import os
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass, field
from operator import sub
from pathlib import Path
from unittest.mock import patch

import psutil

from docshift.errors import DocshiftError
from docshift.models.interface import Usage
from docshift.models.process.address import process_file
from docshift.models.process.client import usage
from shift_harness.bench.editor import Editor, running_editor
from shift_harness.bench.memory import PeakMemory
from shift_harness.bench.workload import Job

_PROBE_SECONDS = 0.25
_FEWEST_DELIVERED = 0.9  # of a folder's docs. With fewer, the run counts as failed.


@dataclass
class Run:
    """What a release did with some jobs."""

    seconds: list[float] = field(default_factory=list)  # for each doc, or for the one command
    docs: list[str] = field(default_factory=list)  # empty where it declined
    used: Usage | None = None
    gigabytes: float = 0.0
    idle: list[float] = field(default_factory=list)  # seconds for a request between docs
    busy: list[float] = field(default_factory=list)  # and for one during a doc


@dataclass(frozen=True)
class Release:
    program: str
    cache: Path
    model: str = ""  # Empty for another release: it runs its default, and reports no usage.

    @contextmanager
    def running(self) -> Iterator[None]:
        """Give the block this release's settings, and a model process that ends with it."""
        own = {"DOCSHIFT_CACHE_DIR": str(self.cache), "DOCSHIFT_MODEL": self.model}
        with patch.dict(os.environ, own):
            try:
                yield
            finally:
                self._stop_model_process()

    def index(self, jobs: Sequence[Job], vectors: bool) -> None:
        for root in dict.fromkeys(job.root for job in jobs):
            timed([self.program, "index", "--vectors" if vectors else "--no-vectors", root])

    def warm_up(self, jobs: Sequence[Job]) -> None:
        """Load the model, converting it if need be, and cache the primer."""
        timed(self._write(jobs))

    def write_folder(self, jobs: Sequence[Job]) -> Run:
        before, started, pipe = self._usage(), time.perf_counter(), subprocess.PIPE
        with (
            subprocess.Popen(self._write(jobs), stdout=pipe, stderr=pipe, text=True) as command,
            PeakMemory(psutil.Process(command.pid), self._model_process()) as peak,
        ):
            output, errors = command.communicate()
            seconds = time.perf_counter() - started
        records = map(json.loads, output.splitlines())
        docs = {(Path(each["path"]).resolve(), each["line"]): each["doc"] for each in records}
        if command.returncode not in (0, 1) or len(docs) < _FEWEST_DELIVERED * len(jobs):
            raise DocshiftError(f"{self.program} failed: {errors.strip()[-300:]}")
        delivered = [docs.get((job.path, job.line), "") for job in jobs]
        return Run([seconds], delivered, self._usage_since(before), peak.gigabytes)

    async def write_singly(self, warm_ups: Sequence[Job], jobs: Sequence[Job], rest: bool) -> Run:
        """Ask the language server for each doc. Only with `rest` may it prefetch any."""
        run = Run()
        with patch.dict(os.environ, {"DOCSHIFT_PREPARE": "on" if rest else "off"}):
            async with running_editor(self.program) as editor:
                for job in warm_ups:
                    await editor.write_doc(await editor.show(job.path), job.line - 1)
                before = self._usage()
                with PeakMemory(editor.process, self._model_process()) as peak:
                    for job in jobs:
                        editor.edits.clear()
                        await (self._after_a_rest if rest else _at_once)(editor, job, run)
                        edits = (edit for change in editor.edits for edit in change.edits)
                        run.docs.append("".join(edit.new_text for edit in edits))
                run.used, run.gigabytes = self._usage_since(before), peak.gigabytes
        return run

    async def _after_a_rest(self, editor: Editor, job: Job, run: Run) -> None:
        uri = await editor.show(job.path)
        await editor.actions(uri, job.line - 1)
        await asyncio.sleep(1)
        while await asyncio.to_thread(self._model_process().cpu_percent, 0.5) > 10:
            pass
        run.seconds.append(await editor.write_doc(uri, job.line - 1))

    def _write(self, jobs: Sequence[Job]) -> list[str]:
        return [self.program, "write", "--json", *(f"{job.path}:{job.line}" for job in jobs)]

    def _usage(self) -> Usage | None:
        return usage() if self.model else None

    def _usage_since(self, before: Usage | None) -> Usage | None:
        return before and Usage(*map(sub, astuple(usage()), astuple(before)))

    def _model_process(self) -> psutil.Process:
        # Another release may give its address another name, but it is the only one in its cache.
        for address in self.cache.glob("process/*.json"):
            return _process_at(address)
        raise DocshiftError(f"{self.program} started no model process")

    def _stop_model_process(self) -> None:
        with suppress(DocshiftError, OSError, psutil.Error):
            process = self._model_process()
            process.kill()
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.01)
        for address in self.cache.glob("process/*.json"):
            address.unlink()


def timed(command: Sequence[str | Path | None]) -> float:
    """Give the seconds that a command takes. Status 1 may be just a finding."""
    started = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode not in (0, 1):
        raise DocshiftError(f"{command[0]} failed: {done.stderr.strip()[-300:]}")
    return time.perf_counter() - started


def model_process() -> psutil.Process:
    return _process_at(process_file("json"))


def _process_at(address: Path) -> psutil.Process:
    return psutil.Process(json.loads(address.read_bytes())["pid"])


async def _at_once(editor: Editor, job: Job, run: Run) -> None:
    uri = await editor.show(job.path)
    run.idle.append(statistics.median([await _probe(editor, uri) for _ in range(5)]))
    writing = asyncio.create_task(editor.write_doc(uri, job.line - 1))
    while not (await asyncio.wait([writing], timeout=_PROBE_SECONDS))[0]:
        run.busy.append(await _probe(editor, uri))
    run.seconds.append(writing.result())


async def _probe(editor: Editor, uri: str) -> float:
    """Time a request at the top of a file, after a pause like a user's."""
    await asyncio.sleep(0.02)
    started = time.perf_counter()
    await editor.actions(uri, 0)
    return time.perf_counter() - started
