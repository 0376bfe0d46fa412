"""Real packages with some docs removed."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from docshift.cache import digest
from docshift.syntax.source import read_source
from shift_harness.corpus.files import write_files
from shift_harness.corpus.record import Corpus, Record
from shift_harness.corpus.trees import tree_of
from shift_harness.domains.masking import position_in, without_docs


@dataclass(frozen=True)
class Job:
    """One function to document."""

    root: Path
    path: Path
    line: int  # from 1
    position: int  # among its file's symbols


def scattered(corpus: Corpus, repos: Sequence[str], count: int, folder: Path) -> list[Job]:
    """Remove random docs, and list them from each repository in turn."""
    lists = []
    for repo in repos:
        records = sorted(corpus.repos[repo], key=lambda record: digest(record.id))
        lists.append(_copy_without(corpus, repo, records[: math.ceil(count / len(repos))], folder))
    return [job for turn in zip_longest(*lists) for job in turn if job][:count]


def neighbouring(corpus: Corpus, repos: Sequence[str], count: int, folder: Path) -> list[Job]:
    """Remove the docs of random files, and list them file by file."""
    jobs = []
    for repo in repos:
        records = sorted(corpus.repos[repo], key=lambda record: digest(record.path))
        jobs += _copy_without(corpus, repo, records[: math.ceil(count / len(repos))], folder)
    return jobs[:count]


def _copy_without(corpus: Corpus, repo: str, records: Sequence[Record], folder: Path) -> list[Job]:
    """Copy a repository without these records' docs, and give their jobs in the same order."""
    root = folder / repo.partition("/")[2]
    write_files(root, tree_of(corpus, repo))
    by_file: dict[Path, list[Record]] = defaultdict(list)
    for record in records:
        by_file[root / record.path].append(record)
    jobs: dict[str, Job] = {}
    for path, in_file in by_file.items():
        parsed = read_source(path).parsed
        positions = {record.id: position_in(parsed, record) for record in in_file}
        path.write_bytes(without_docs(parsed, [parsed.symbols[n] for n in positions.values()]))
        symbols = read_source(path).parsed.symbols
        jobs |= {key: Job(root, path, symbols[n].line, n) for key, n in positions.items()}
    return [jobs[record.id] for record in records]
