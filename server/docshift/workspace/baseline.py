"""The findings that a project had when it adopted the check, kept in its root."""

import json
import tempfile
from collections.abc import Iterable
from pathlib import Path

from docshift.config import UNREADABLE, read_within
from docshift.errors import SettingsError, describe

FILE = "docshift-baseline.json"
FORMAT_VERSION = 1

Baseline = dict[str, list[str]]  # for each path, the keys of its findings


def read_baseline(root: Path) -> Baseline:
    if not (path := root / FILE).is_file():
        return {}
    try:
        stored = json.loads(read_within(root, path))
        if stored["version"] != FORMAT_VERSION:
            raise SettingsError(f"{path}: this Docshift reads only version {FORMAT_VERSION}")
        return {name: list(map(str, keys)) for name, keys in stored["findings"].items()}
    except (*UNREADABLE, TypeError, KeyError, AttributeError) as error:
        advice = "mend it, or delete it and run `docshift check --baseline`"
        raise SettingsError(f"{path}: not a baseline ({describe(error)}); {advice}") from error


def accepted(root: Path, path: str) -> set[str]:
    """Give the keys of the findings that the baseline accepts in a file."""
    return set(read_baseline(root).get(path, ()))


def write_baseline(root: Path, findings: Iterable[tuple[str, list[str]]]) -> None:
    kept = {path: sorted(set(keys)) for path, keys in sorted(findings) if keys}
    text = json.dumps({"version": FORMAT_VERSION, "findings": kept}, indent=2) + "\n"
    with tempfile.TemporaryDirectory(prefix=".docshift-", dir=root) as folder:
        (scratch := Path(folder, FILE)).write_bytes(text.encode())
        scratch.replace(root / FILE)  # A link there is replaced, not followed.
