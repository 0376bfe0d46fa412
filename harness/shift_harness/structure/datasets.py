"""A task's data, split and cut to a run's size. Each direction or language is a dataset."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from pathlib import Path

from docshift.cache import digest
from docshift.errors import DocshiftError, SettingsError
from docshift.workspace.index.store import Progress
from shift_harness.corpus.load import DEFAULT, load_corpus
from shift_harness.corpus.record import Record
from shift_harness.groups import group_by
from shift_harness.inputs import DataError
from shift_harness.structure import files
from shift_harness.structure.files import Item, Partitions
from shift_harness.structure.protocol import Protocol

_TEST, _VALID = 0.2, 0.1  # of data that comes unsplit
_CLONE_TEST = 0.35  # of the functions, which leaves a fifth of the usable pairs
_ENOUGH_REPOS = 10  # to split by repository and not by file


@dataclass(frozen=True)
class Dataset:
    train: list[Item]
    valid: list[Item]
    test: list[Item]
    published: bool  # whether the split is the benchmark's own


def load_datasets(
    protocol: Protocol, sources: Sequence[str], languages: Sequence[str], progress: Progress
) -> dict[str, Dataset]:
    task = protocol.task
    if task != "summarize" and len(sources) != 1:
        raise SettingsError(f"give one folder as --data; {files.expected(task)}")
    try:
        found = _read(task, sources, progress)
    except DocshiftError as error:
        raise type(error)(f"{error}; {files.expected(task)}") from error
    reads = {name: name.partition("-")[0] for name in found}
    if absent := set(languages) - set(reads.values()):
        raise SettingsError(f"the data has no {min(absent)}, only {', '.join(reads.values())}")
    found = {
        name: data for name, data in found.items() if reads[name] in (languages or reads.values())
    }
    if protocol.together and len(found) > 1:
        found = {"all": _joined(list(found.values()))}
    return {name: _limited(name, data, protocol) for name, data in found.items()}


def _read(task: str, sources: Sequence[str], progress: Progress) -> dict[str, Dataset]:
    if task == "summarize":
        records = load_corpus(sources or [DEFAULT], progress).with_code().records
        languages = group_by(records, lambda record: record.language)
        return {name: _summaries(languages[name]) for name in sorted(languages)}
    folder = Path(sources[0])
    if task == "translate":
        return {way: _split(files.read_translations(folder, way)) for way in files.DIRECTIONS}
    if task == "clone":
        return {"java": _split(files.read_clones(folder), _by_function)}
    return {"c": _split(files.read_defects(folder))}


def _summaries(records: list[Record]) -> Dataset:
    if any(record.held_out for record in records):  # the default corpus
        parts = group_by(
            records, lambda r: "test" if r.held_out else "train" if r.train else "valid"
        )
        items = {name: list(map(Item.of, each)) for name, each in parts.items()}
        if "train" in items:
            return replace(_split(items), published=False)
    parts = group_by(records, lambda r: "train" if r.train else "valid" if r.valid else "test")
    many = len({record.domain("repo") for record in records}) >= _ENOUGH_REPOS
    return _split(
        {name: list(map(Item.of, each)) for name, each in parts.items()},
        lambda item: _by_cluster("/".join(item.cluster.split("/")[: 2 if many else None])),
    )


def _share(key: str) -> float:
    return int(digest(key)[:8], 16) / 16**8


def _by_cluster(cluster: str) -> str:
    share = _share(cluster)
    return "test" if share < _TEST else "valid" if share < _TEST + _VALID else "train"


def _by_function(pair: Item) -> str:
    """Keep every function on one side. A pair that would straddle the two is dropped."""
    tested = {_share(code) < _CLONE_TEST for code in pair.codes}
    if tested == {False}:
        return "valid" if _share(pair.id) < _VALID else "train"
    return "test" if tested == {True} else ""


def _split(
    given: Partitions, side: Callable[[Item], str] = lambda item: _by_cluster(item.cluster)
) -> Dataset:
    """Keep a published split. If it lacks a train or test partition, split all the data anew."""
    if not any(given.values()):
        raise DataError("the files are empty")
    published = bool(given.get("train") and given.get("test"))
    parts = given if published else group_by(chain(*given.values()), side)
    train, valid, test = (
        sorted({item.id: item for item in parts.get(name, [])}.values(), key=lambda i: digest(i.id))
        for name in files.PARTITIONS
    )
    seen = set() if published else {item.codes for item in train}
    return Dataset(train, valid, [item for item in test if item.codes not in seen], published)


def _joined(datasets: list[Dataset]) -> Dataset:
    """Take from each language in turn, so that a limit leaves as many of each."""
    parts = ([getattr(data, name) for data in datasets] for name in files.PARTITIONS)
    train, valid, test = (list(filter(None, chain(*zip_longest(*each)))) for each in parts)
    return Dataset(train, valid, test, all(data.published for data in datasets))


def _limited(name: str, data: Dataset, protocol: Protocol) -> Dataset:
    def cut(items: list[Item], limit: int) -> list[Item]:
        longest = protocol.longest or float("inf")
        return [i for i in items if max(map(len, (*i.codes, i.target))) <= longest][: limit or None]

    train, test = cut(data.train, protocol.training), cut(data.test, protocol.samples)
    if not (train and test):
        counts = f"{len(train)} samples to train on and {len(test)} to test"
        raise DataError(f"{name}: too little data, with {counts}; {files.expected(protocol.task)}")
    valid = cut(data.valid[: protocol.dev or None], protocol.samples) if protocol.checks else []
    return Dataset(train, valid, test, data.published)
