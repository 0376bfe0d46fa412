"""Time the product through the interfaces that users call."""

import asyncio
import json
import math
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from docshift.errors import DocshiftError
from docshift.models.process.address import process_file
from shift_harness.bench.editor import Editor, program, running_editor
from shift_harness.bench.workload import Job

_PREFETCHED = 4  # docs that are timed after the cursor has rested on their function
_PROBE_SECONDS = 0.25


@dataclass
class EditorTimes:
    docs: list[float] = field(default_factory=list)
    prefetched: list[float] = field(default_factory=list)
    idle: list[float] = field(default_factory=list)
    busy: list[float] = field(default_factory=list)
    declined: int = 0


def timed(command: Sequence[str | Path | None], lines: int = 0) -> float:
    """Run a command that must print some lines. Status 1 may be just a finding."""
    started = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode not in (0, 1) or done.stdout.count("\n") < lines:
        raise DocshiftError(f"{command[0]} failed: {done.stderr.strip()[-300:]}")
    return time.perf_counter() - started


def write_folder(jobs: Sequence[Job]) -> float:
    targets = (f"{job.path}:{job.line}" for job in jobs)
    return timed([program("docshift"), "write", "--json", *targets], math.ceil(0.9 * len(jobs)))


def model_process() -> psutil.Process:
    return psutil.Process(json.loads(process_file("json").read_bytes())["pid"])


async def in_the_editor(warm_up: Job, jobs: Sequence[Job]) -> EditorTimes:
    times = EditorTimes()
    async with running_editor() as editor:
        await editor.write_doc(await editor.show(warm_up.path), warm_up.line - 1)
        editor.messages.clear()
        for job in jobs:
            uri = await editor.show(job.path)
            times.idle.append(statistics.median([await _probe(editor, uri) for _ in range(5)]))
            writing = asyncio.create_task(editor.write_doc(uri, job.line - 1))
            while not (await asyncio.wait([writing], timeout=_PROBE_SECONDS))[0]:
                times.busy.append(await _probe(editor, uri))
            times.docs.append(writing.result())
        times.declined = len(editor.messages)
        for job in [job for job in jobs if job.usual][:_PREFETCHED]:
            await editor.actions(job.path.as_uri(), job.line - 1)
            await asyncio.sleep(1)
            await _until_quiet()
            times.prefetched.append(await editor.write_doc(job.path.as_uri(), job.line - 1))
    return times


async def memory(path: Path, line: int) -> float:
    """Give the gigabytes that a server and the model process hold, after a doc."""
    async with running_editor() as editor:
        await editor.write_doc(await editor.show(path), line - 1)
        return float(editor.process.memory_info().rss + model_process().memory_info().rss) / 1e9


async def _probe(editor: Editor, uri: str) -> float:
    """Time a request at the top of a file, after a pause like a user's."""
    await asyncio.sleep(0.02)
    started = time.perf_counter()
    await editor.actions(uri, 0)
    return time.perf_counter() - started


async def _until_quiet() -> None:
    while await asyncio.to_thread(model_process().cpu_percent, 0.5) > 10:
        pass
