"""The files and optional packages that a user supplies."""

import gzip
import importlib
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docshift.errors import DocshiftError, SettingsError, describe
from docshift.extras import install_command

MAX_LINE = 2**24  # characters


class DataError(DocshiftError):
    """A data file is malformed, or cannot serve the experiment."""


def read_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Give each line of a UTF-8 file, gzipped or not, after its place as `file:line`."""
    number, opener = 0, gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
                if len(line) == MAX_LINE:
                    raise DataError(f"{path}:{number}: longer than {MAX_LINE:,} characters")
                yield f"{path}:{number}", line.removesuffix("\n")
    except UnicodeDecodeError as error:
        number += error.object.count(b"\n", 0, error.start)
        raise DataError(f"{path}:{number + 1}: not UTF-8; save it as UTF-8") from error
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{path}: {describe(error)}") from error


def parse_json(place: str, line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        raise DataError(f"{place}: not JSON: {getattr(error, 'msg', 'too deep')}") from error


def require(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        command = install_command(extra)
        raise SettingsError(f"this needs the `{extra}` extra; run: {command}") from error
