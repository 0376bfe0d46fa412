"""The rows on writing docs: Docshift beside its peers, and beside another release."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import median

from docshift.errors import DocshiftError
from docshift.models.choice import ModelChoice
from docshift.models.download import locate, no_progress
from docshift.retrieval.retriever import Retriever
from shift_harness.bench.peers import PEERS, Complete, Setup
from shift_harness.bench.product import Release, Run
from shift_harness.bench.prompts import Prompts
from shift_harness.bench.rows import Row, Timing, described, row, share_rows, time_row
from shift_harness.bench.tokens import Task, Tokens
from shift_harness.bench.workload import Job, neighbouring, scattered
from shift_harness.corpus.record import Corpus

FASTEST = "fastest"  # stands for the peer with the best median on single docs
_RESTED = 4  # docs that are timed after the cursor has rested on their function
_WARM_UP_TOKENS = 4

# A part's name, and its calls. Each call is timed, and does its tasks together.
Parts = dict[str, list[list[Task]]]


@dataclass
class WritingBench:
    """Each part has a new model process and new peers, so that none gains from another's cache."""

    corpus: Corpus
    repos: Sequence[str]
    choice: ModelChoice
    ours: Release
    baseline: Release | None
    scratch: Path
    note: Callable[[str], None]
    _fastest: str = ""

    def singles(self, count: int, peers: Sequence[str]) -> Iterator[Row]:
        first, rests = len(self.repos), min(count, _RESTED)
        jobs = scattered(self.corpus, self.repos, first + count + 2 * rests, self.scratch / "docs")
        warm_ups, single, spare = jobs[:first], jobs[first:][:count], jobs[first + count :]
        prompts = self._prepare(jobs, warm_ups, vectors=True)
        rested = [job for job in spare if job in prompts.usual][:rests]

        with self.ours.running():
            run = asyncio.run(self.ours.write_singly(warm_ups, single, rest=False))
            ours = self._timing("docshift", "one doc", run)
            after_rest = asyncio.run(self.ours.write_singly(warm_ups, rested, rest=True))
        baseline = {}
        if self.baseline:
            with self.baseline.running():
                old = asyncio.run(self.baseline.write_singly(warm_ups, single, rest=False))
            baseline["baseline"] = self._timing("baseline", "one doc", old)
        parts = {"one doc": [[task] for task in self._tasks(prompts, single, run)]}
        if rested:
            prefetched = self._timing("docshift", "a rested doc", after_rest)
            parts["a rested doc"] = [[task] for task in self._tasks(prompts, rested, after_rest)]
        theirs = self._peers(peers, prompts.texts[warm_ups[0]], parts)
        each = theirs["one doc"]
        self._fastest = min(each, key=lambda name: each[name].at(50), default="")

        measure = f"one doc of {len(single)} ({run.docs.count('')} declined)"
        for name, percent in (("median", 50), ("95th percentile", 95)):
            yield time_row(f"{measure}, {name}", ours, each, percent)
            if baseline:
                yield time_row(f"one doc beside the baseline, {name}", ours, baseline, percent)
        if rested:
            yield time_row("a doc where the cursor rested", prefetched, theirs["a rested doc"])
        if run.busy:
            idle = {"idle": 1000 * median(run.idle)}
            yield row("a request while busy", 1000 * median(run.busy), idle, "ms")
        yield from share_rows("one doc", ours, run.used) if run.used else ()
        yield row("peak memory, server and model", run.gigabytes, {}, "GB")

    def folder(self, count: int, peers: Sequence[str]) -> Iterator[Row]:
        jobs = neighbouring(self.corpus, self.repos, count, self.scratch / "folder")
        warm_ups = scattered(self.corpus, self.repos, 1, self.scratch / "warm-up")
        prompts = self._prepare([*warm_ups, *jobs], warm_ups, vectors=False)

        with self.ours.running():
            self.ours.warm_up(warm_ups)
            run = self.ours.write_folder(jobs)
        ours, baseline = self._timing("docshift", "the folder", run), {}
        if self.baseline:
            with self.baseline.running():
                self.baseline.warm_up(warm_ups)
                old = self.baseline.write_folder(jobs)
            baseline["baseline"] = self._timing("baseline", "the folder", old)
        named = {self._fastest if name == FASTEST else name for name in peers}
        parts = {"the folder": [self._tasks(prompts, jobs, run)]}
        theirs = self._peers([n for n in PEERS if n in named], prompts.texts[warm_ups[0]], parts)

        yield time_row(f"{len(jobs)} docs in one run", ours, theirs["the folder"])
        if baseline:
            yield time_row(f"{len(jobs)} docs beside the baseline", ours, baseline)
        yield from share_rows("the folder", ours, run.used) if run.used else ()
        yield row("peak memory, `write` and model", run.gigabytes, {}, "GB")

    def _prepare(self, jobs: Sequence[Job], warm_ups: Sequence[Job], vectors: bool) -> Prompts:
        """Index, and convert each model in a process whose memory will not be measured."""
        self.note(f"Preparing {'single docs' if vectors else 'the folder'}")
        for release in filter(None, (self.ours, self.baseline)):
            with release.running():
                release.index(jobs, vectors)
                if not any(release.cache.glob("converted/*")):
                    release.warm_up(warm_ups[:1])
        with self.ours.running():
            return Prompts(jobs, Retriever(self.choice, self.note))

    def _timing(self, name: str, part: str, run: Run) -> Timing:
        tokens = {"written": sum(map(self._tokens.in_doc, run.docs))}
        if run.used:
            tokens = {"read": run.used.read, **tokens, "generated": run.used.written}
        return self._noted(name, part, Timing(run.seconds, tokens))

    def _tasks(self, prompts: Prompts, jobs: Sequence[Job], run: Run) -> list[Task]:
        return list(map(self._tokens.task, (prompts.texts[job] for job in jobs), run.docs))

    def _peers(
        self, peers: Sequence[str], first_prompt: str, parts: Parts
    ) -> dict[str, dict[str, Timing]]:
        """Give each part's timings, by peer."""
        warm_up = replace(self._tokens.task(first_prompt, ""), length=_WARM_UP_TOKENS)
        together = max(len(call) for calls in parts.values() for call in calls)
        timings: dict[str, dict[str, Timing]] = {part: {} for part in parts}

        def time_peer(name: str) -> None:  # Its model is freed on return, before the next loads.
            setup = Setup(self._model, self._gguf, self.choice.threads, warm_up, together)
            with PEERS[name](setup) as complete:
                for part, calls in parts.items():
                    timings[part][name] = self._noted(name, part, _timed(complete, calls))

        for name in peers:
            try:
                time_peer(name)
            except DocshiftError as error:
                self.note(f"Left out {name}: {error}")
        return timings

    def _noted(self, name: str, part: str, timing: Timing) -> Timing:
        tail = f"; 95th percentile {timing.at(95):.3g} s" if len(timing.seconds) > 1 else ""
        self.note(f"{name}, {part}: {described(timing.at(50), 's', timing.mean_tokens)}{tail}")
        return timing

    @cached_property
    def _model(self) -> Path:
        return locate(self.choice.model, no_progress)

    @cached_property
    def _tokens(self) -> Tokens:
        return Tokens(self._model)

    @cached_property
    def _gguf(self) -> Path:
        from shift_harness.bench.gguf_export import export

        export(self._model, target := self.scratch / "model.gguf")
        return target


def _timed(complete: Complete, calls: Sequence[Sequence[Task]]) -> Timing:
    seconds, tokens = [], Counter[str]()
    for tasks in calls:
        started = time.perf_counter()
        tokens += complete(tasks)
        seconds.append(time.perf_counter() - started)
    return Timing(seconds, tokens)
