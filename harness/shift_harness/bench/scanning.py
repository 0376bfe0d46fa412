"""The rows on indexing and checking, beside pydoclint."""

import math
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from docshift.workspace.index.queries import count_functions
from docshift.workspace.workspace import Workspace
from shift_harness.bench.editor import program
from shift_harness.bench.product import timed
from shift_harness.bench.rows import Row, row
from shift_harness.corpus.files import write_files
from shift_harness.corpus.record import Corpus
from shift_harness.corpus.trees import tree_of


def scanning(
    corpus: Corpus, repos: Sequence[str], sizes: Sequence[int], scratch: Path
) -> Iterator[Row]:
    """Index some Python packages, and then trees of copies of them with more functions."""
    root = scratch / "tree"
    for repo in repos:
        write_files(root, tree_of(corpus, repo))
    index = [program("docshift"), "index", "--no-vectors"]
    first = timed([*index, root])
    linter = program("pydoclint")
    linting = {"pydoclint": timed([linter, "-q", root])} if linter else {}

    functions = count_functions(Workspace(root).index)
    yield row(f"indexing {functions:,} functions", first, linting)
    check = [program("docshift"), "check", shutil.copytree(root, scratch / "unseen")]
    for state in ("with no index", "again"):
        yield row(f"checking them {state}", timed(check), linting)
    for number, size in enumerate(sizes):
        copies, tree = math.ceil(size / functions), scratch / f"tree{number}"
        for copy in range(copies):
            shutil.copytree(root, tree / f"copy{copy}")
        seconds, total = timed([*index, tree]), f"{copies * functions:,}"
        if copies > 1:
            yield row(f"indexing {total} functions", seconds, {"if linear": first * copies})
        yield row(f"reopening {total}", timed([*index, tree]), {"first time": seconds})
