"""Corpus files: the harness's own, and CodeSearchNet's as published, raw or cleaned."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from docshift.atomic import replacing
from docshift.comments.prose import first_sentence
from docshift.retrieval.bank.audiences import PUBLIC, UNKNOWN
from docshift.syntax.languages import BY_NAME, language_of
from shift_harness.corpus.record import FORMAT_VERSION, Record
from shift_harness.corpus.snippet import tidy
from shift_harness.inputs import DataError, parse_json, read_lines, require

SUFFIXES = (".jsonl", ".jsonl.gz", ".parquet", ".txt")
# Each field's names: ours, CodeSearchNet's, and those of its copy on the hub.
_FIELDS = {
    "repo": ("repo", "repository_name"),
    "path": ("path", "func_path_in_repository"),
    "code": ("code", "func_code_string"),
    "doc": ("doc", "docstring", "func_documentation_string"),
    "tokens": ("docstring_tokens", "func_documentation_tokens"),
    "name": ("name", "func_name"),
    "partition": ("partition", "split_name"),
}
_URL = re.compile(r"https?://[^/]+/([^/]+)/([^/]+)/blob/[^/]+/([^#]+)#L(\d+).*")


def read_records(path: Path) -> Iterator[Record]:
    """Read a corpus file. A list of URLs gives records with no code, which can only be counted."""
    partition = next((each for each in ("train", "valid") if each in path.name.lower()), "")
    train, suffix = partition == "train", path.suffix.lower()
    if suffix == ".parquet":
        yield from (_record(place, row, partition) for place, row in _parquet_rows(path))
        return
    for place, line in read_lines(path):
        if line.strip() and suffix != ".txt":
            yield _record(place, parse_json(place, line), partition)
        elif url := _URL.fullmatch(line.strip()):
            language = language_of(PurePosixPath(url[3]))
            name = language.name if language else ""
            yield Record(url[1], url[2], url[3], "", "", "", name, "", int(url[4]), train)
        elif line.strip():
            raise DataError(f"{place}: not a function's URL, like …/ORG/REPO/blob/COMMIT/PATH#L1")


def _parquet_rows(path: Path) -> Iterator[tuple[str, Any]]:
    try:
        batches = require("pyarrow.parquet", "parquet").ParquetFile(path).iter_batches()
        rows = (row for batch in batches for row in batch.to_pylist())
        yield from ((f"{path}, row {number}", row) for number, row in enumerate(rows, 1))
    except ValueError as error:
        raise DataError(f"{path}: not a Parquet file") from error


def _record(place: str, row: Any, partition: str) -> Record:
    if not isinstance(row, dict):
        raise DataError(f"{place}: a record must be a JSON object")
    row = {key.strip().lower(): value for key, value in row.items() if value is not None}
    if row.get("format", FORMAT_VERSION) != FORMAT_VERSION:
        raise DataError(f"{place}: this release reads only format {FORMAT_VERSION}")

    def get(field: str, kind: type = str, default: Any = None) -> Any:
        value = next((row[key] for key in _FIELDS.get(field, (field,)) if key in row), default)
        if value is None:
            raise DataError(f"{place}: no `{field}`")
        if type(value) is not kind:
            raise DataError(f"{place}: `{field}` must be a {kind.__name__}")
        return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value

    org, _, repo = get("repo").strip().rpartition("/")
    org, path = get("org", default=org or None).strip(), get("path").replace("\\", "/")
    if not all(map(_stays_inside, (org, repo, path))):
        raise DataError(f"{place}: `org`, `repo` and `path` must be relative paths, without `..`")
    by_suffix = language_of(PurePosixPath(path))
    language = get("language", default=by_suffix and by_suffix.name).strip().lower()
    if language not in BY_NAME:
        raise DataError(f"{place}: `language` must be one of {', '.join(BY_NAME)}")
    code, doc = get("code"), re.sub(r"\r\n?", "\n", get("doc"))
    tokens = " ".join(map(str, get("tokens", list, [])))
    partition = get("partition", default=partition).strip().lower()
    return Record(
        org,
        repo,
        path,
        code if "format" in row else tidy(code, language),
        doc,
        get("summary", default=tokens or first_sentence(doc)),
        language,
        get("name", default=""),
        get("line", int, 0),
        get("train", bool, partition == "train"),
        get("held_out", bool, False),
        get("valid", bool, partition.startswith("valid")),
        # An export that does not say may be of a private checkout.
        get("audience", default=UNKNOWN if "format" in row else PUBLIC).strip().lower() or UNKNOWN,
    )


def _stays_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # the stricter reading: drives, and both kinds of slash
    return bool(path.parts) and not path.anchor and ".." not in path.parts and "\0" not in name


def write_records(records: Iterable[Record], path: Path) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        for record in records:
            file.write(json.dumps({"format": FORMAT_VERSION, **asdict(record)}) + "\n")


def write_new_tree(root: Path, files: Mapping[str, bytes]) -> None:
    """Make a folder appear whole, or not at all."""
    root.parent.mkdir(exist_ok=True)
    with replacing(root) as scratch:
        write_files(scratch, files)


def write_files(root: Path, files: Mapping[str, bytes]) -> None:
    root.mkdir(parents=True, exist_ok=True)
    for name in filter(_stays_inside, files):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(files[name])
