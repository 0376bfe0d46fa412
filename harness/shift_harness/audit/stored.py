"""The audit's data files: a line that gives the format, then one JSON object a line."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from docshift.atomic import replacing
from shift_harness.inputs import DataError, parse_json, read_lines

T = TypeVar("T")
_HEADER = {"format": 1}


def read_rows(path: Path, make: Callable[..., T], what: str) -> Iterator[T]:
    """Call `make` with each row's fields. It refuses a row by a TypeError or a ValueError."""
    lines = ((place, line) for place, line in read_lines(path) if line.strip())
    if (first := next(lines, None)) and parse_json(*first) != _HEADER:
        raise DataError(f"{path}: this release reads only files that start {json.dumps(_HEADER)}")
    for place, line in lines:
        try:
            yield make(**parse_json(place, line))
        except (TypeError, ValueError) as error:
            raise DataError(f"{place}: not {what}; correct or delete the line") from error


def write_rows(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_bytes(b"".join(json.dumps(row).encode() + b"\n" for row in (_HEADER, *rows)))
