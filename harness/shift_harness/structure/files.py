"""CodeXGLUE's files for each task, as published."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from shift_harness.corpus.record import Record
from shift_harness.inputs import DataError, parse_json, read_lines

PARTITIONS = ("train", "valid", "test")
DIRECTIONS = {"java-c_sharp": ("java", "cs"), "c_sharp-java": ("cs", "java")}
_EXPECTED = {
    "clone": "data.jsonl with `idx` and `func`, and train.txt, valid.txt and test.txt with two ids"
    " and a label a line, from Code-Code/Clone-detection-BigCloneBench/dataset",
    "defect": "train.jsonl, valid.jsonl and test.jsonl with `func` and a `target` of 0 or 1, made"
    " as in Code-Code/Defect-detection",
    "translate": "train, valid and test.java-cs.txt.java and .cs with a function a line, from"
    " Code-Code/code-to-code-trans/data",
    "summarize": "LANGUAGE/train.jsonl, valid.jsonl and test.jsonl, made as in"
    " Code-Text/code-to-text",
}


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    language: str
    codes: tuple[str, ...]  # one function, or a pair
    target: str
    cluster: str  # Items that are not independent share one.
    name: str = ""

    @classmethod
    def of(cls, record: Record) -> "Item":
        file = f"{record.domain('repo')}/{record.path}"
        return cls(record.id, record.language, (record.code,), record.summary, file, record.name)


Partitions = dict[str, list[Item]]


def expected(task: str) -> str:
    return f"{task} expects {_EXPECTED[task]} of https://github.com/microsoft/CodeXGLUE"


def read_defects(folder: Path) -> Partitions:
    def item(partition: str, number: int, place: str, row: dict[str, Any]) -> Item:
        name, code = f"{partition}-{row.get('idx', number)}", _code(place, row)
        label = _label(place, row.get("target"))
        return Item(name, "c", (code,), label, str(row.get("commit_id") or name))

    files = _partitions(folder, (".jsonl", ".jsonl.gz"))
    return {
        partition: [item(partition, number, *row) for number, row in enumerate(_rows(file))]
        for partition, file in files.items()
    }


def read_clones(folder: Path) -> Partitions:
    rows = _rows(_file(folder, "data.jsonl"))
    functions = {str(row.get("idx")).strip(): _code(place, row) for place, row in rows}

    def item(place: str, line: str) -> Item:
        *ids, label = line.split()
        if len(ids) != 2:
            raise DataError(f"{place}: must be two ids and a label")
        if unknown := [each for each in ids if each not in functions]:
            raise DataError(f"{place}: data.jsonl has no function {unknown[0]}")
        codes = functions[ids[0]], functions[ids[1]]
        return Item(" ".join(ids), "java", codes, _label(place, label), ids[0])

    return {
        partition: [item(place, line) for place, line in read_lines(file) if line.strip()]
        for partition, file in _partitions(folder, (".txt",)).items()
    }


def read_translations(folder: Path, direction: str) -> Partitions:
    found: Partitions = {}
    for partition in _partitions(folder, (".java-cs.txt.java", ".java-cs.txt.cs")):
        files = [_file(folder, f"{partition}.java-cs.txt.{end}") for end in DIRECTIONS[direction]]
        sources, targets = ([x.strip() for _, x in read_lines(f) if x.strip()] for f in files)
        if len(sources) != len(targets):
            counts = f"{len(sources)} functions, but {files[1].name} has {len(targets)}"
            raise DataError(f"{files[0]}: has {counts}")
        language, names = direction.partition("-")[0], (f"{partition}-{n}" for n in count(1))
        found[partition] = [
            Item(name, language, (source,), target, name)
            for source, target, name in zip(sources, targets, names, strict=False)
        ]
    return found


def _listed(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise DataError(f"{folder}: no such folder")
    return {file.name.lower(): file for file in sorted(folder.iterdir())}


def _file(folder: Path, name: str) -> Path:
    if not (file := _listed(folder).get(name)):
        raise DataError(f"{folder}: has no {name}")
    return file


def _partitions(folder: Path, suffixes: Sequence[str]) -> dict[str, Path]:
    """Find each partition's file. `test.txt` is taken before `test_sampled.txt`."""
    files, found = _listed(folder), {}
    for partition in PARTITIONS:
        names = [n for n in files if n.startswith(partition) and n.endswith(tuple(suffixes))]
        if names:
            found[partition] = files[min(names, key=len)]
    if not found:
        raise DataError(f"{folder}: has no train, valid or test file ending in {suffixes[0]}")
    return found


def _rows(file: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for place, line in read_lines(file):
        if line.strip():
            if not isinstance(row := parse_json(place, line), dict):
                raise DataError(f"{place}: must be a JSON object")
            yield place, {key.strip().lower(): value for key, value in row.items()}


def _code(place: str, row: dict[str, Any]) -> str:
    if not isinstance(code := row.get("func"), str):
        raise DataError(f"{place}: has no `func`")
    return code.encode("utf-8", "replace").decode().replace("\r\n", "\n")


def _label(place: str, value: object) -> str:
    if not (label := {"0": "0", "false": "0", "1": "1", "true": "1"}.get(str(value).lower())):
        raise DataError(f"{place}: the label must be 0 or 1")
    return label
