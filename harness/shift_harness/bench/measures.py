"""The benchmark's rows: each measures the product and its peers."""

import asyncio
import math
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from docshift.engine import Engine
from docshift.errors import DocshiftError
from docshift.models.choice import ModelChoice
from docshift.models.download import locate
from docshift.workspace.index.queries import count_functions
from docshift.workspace.workspace import Workspace
from shift_harness.bench import product
from shift_harness.bench.editor import program
from shift_harness.bench.peers import PEERS
from shift_harness.bench.workload import Job, prepare
from shift_harness.corpus.files import write_files
from shift_harness.corpus.record import Corpus
from shift_harness.corpus.trees import tree_of
from shift_harness.inputs import require

Row = dict[str, Any]


def row(measure: str, ours: float, others: dict[str, float], unit: str = "s") -> Row:
    """`ratio` is the best of the others over ours, so more is better."""
    ratio = min(others.values()) / ours if others else None
    return {"measure": measure, "unit": unit, "docshift": ours, "others": others, "ratio": ratio}


@dataclass
class Bench:
    corpus: Corpus
    choice: ModelChoice
    scratch: Path
    note: Callable[[str], None]

    def docs(
        self, repos: Sequence[str], singles: int, together: int, peers: Sequence[str]
    ) -> Iterator[Row]:
        require("gguf", "bench")  # The peers need it, and they are timed last.
        engine = Engine(self.choice)

        def jobs(count: int, scattered: bool) -> list[Job]:
            folder, each = self.scratch / f"docs-{scattered}", math.ceil(count / len(repos))
            found = [
                j for r in repos for j in prepare(self.corpus, r, each, scattered, folder, engine)
            ]
            return found[:count]

        (warm_up, *single), folder = jobs(singles + 1, True), jobs(together, False)
        self.note("Timing docshift")
        ours = asyncio.run(product.in_the_editor(warm_up, single))
        whole = product.write_folder(folder)
        theirs = dict(self._peers(peers, warm_up, single, folder))

        def at(percent: int) -> dict[str, float]:
            return {name: float(np.percentile(each[0], percent)) for name, each in theirs.items()}

        for name, percent in (("median", 50), ("95th percentile", 95)):
            measure = f"one doc of {len(single)} ({ours.declined} declined), {name}"
            yield row(measure, float(np.percentile(ours.docs, percent)), at(percent))
        yield row(f"{len(folder)} docs in one run", whole, {n: t[1] for n, t in theirs.items()})
        if ours.prefetched:
            yield row("a doc where the cursor rested", float(np.median(ours.prefetched)), at(50))
        if ours.busy:
            idle = {"idle": 1000 * float(np.median(ours.idle))}
            yield row("a request while busy", 1000 * float(np.median(ours.busy)), idle, "ms")

    def _peers(
        self, peers: Sequence[str], warm_up: Job, single: Sequence[Job], folder: Sequence[Job]
    ) -> Iterator[tuple[str, tuple[list[float], float]]]:
        from shift_harness.bench.gguf_export import export

        model, gguf = locate(self.choice.model, lambda *_: None), self.scratch / "model.gguf"
        export(model, gguf)
        for name in peers:
            self.note(f"Timing {name}")
            try:
                with PEERS[name](model, gguf, self.choice.threads) as complete:
                    complete([warm_up])
                    each = [_seconds(complete, [job]) for job in single]
                    yield name, (each, _seconds(complete, folder))
            except DocshiftError as error:
                self.note(f"Left out {name}: {error}")

    def scanning(self, repos: Sequence[str], sizes: Sequence[int]) -> Iterator[Row]:
        """Index some Python packages, and then trees of copies of them with more functions."""
        self.note("Timing the index")
        root = self.scratch / "tree"
        for repo in repos:
            write_files(root, tree_of(self.corpus, repo))
        index = [program("docshift"), "index", "--no-vectors"]
        first = product.timed([*index, root])
        linter = program("pydoclint")
        linting = {"pydoclint": product.timed([linter, "-q", root])} if linter else {}

        functions = count_functions(Workspace(root).index)
        yield row(f"indexing {functions:,} functions", first, linting)
        check = [program("docshift"), "check", shutil.copytree(root, self.scratch / "unseen")]
        for state in ("with no index", "again"):
            yield row(f"checking them {state}", product.timed(check), linting)
        for number, size in enumerate(sizes):
            copies, tree = math.ceil(size / functions), self.scratch / f"tree{number}"
            for copy in range(copies):
                shutil.copytree(root, tree / f"copy{copy}")
            seconds, total = product.timed([*index, tree]), f"{copies * functions:,}"
            if copies > 1:
                yield row(f"indexing {total} functions", seconds, {"if linear": first * copies})
            yield row(f"reopening {total}", product.timed([*index, tree]), {"first time": seconds})
            if not number:
                yield row(f"memory with {total} functions", self._memory(tree), {}, "GB")

    def _memory(self, tree: Path) -> float:
        (tree / "pyproject.toml").touch()
        (tree / "new.py").write_text("def count_nodes(graph):\n    return len(graph.nodes)\n")
        product.timed([program("docshift"), "index", tree])
        return asyncio.run(product.memory(tree / "new.py", 1))


def _seconds(work: Callable[[Sequence[Job]], object], jobs: Sequence[Job]) -> float:
    started = time.perf_counter()
    work(jobs)
    return time.perf_counter() - started
