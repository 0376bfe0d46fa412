"""Guess whether there is something to document, before the index can say."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from docshift.config import load_settings
from docshift.errors import EXPECTED
from docshift.syntax.parse import Parsed
from docshift.syntax.source import read_source
from docshift.workspace.discovery.domain import find_root
from docshift.workspace.discovery.scan import is_test_path, scan

_KINDS = ("function", "method", "class")
_MOST_FILES = 8


def seems_to_lack_a_doc(parsed: Parsed, path: str) -> bool:
    """Whether a file has an undocumented symbol of a kind that most repositories document."""
    return not is_test_path(path) and any(
        each.kind in _KINDS and not (each.documented or each.private or each.overrides)
        for each in parsed.symbols
    )


def file_lacking_a_doc(path: Path) -> Path | None:
    """Look at a file, or at the first few in a folder."""
    with suppress(*EXPECTED):
        root = find_root(path := path.resolve())
        names = [path.relative_to(root).as_posix()]
        if path.is_dir():
            found = scan(root, load_settings(root).exclude, path)
            names = list(islice((name for name in found if not is_test_path(name)), _MOST_FILES))
        for name in names:
            if seems_to_lack_a_doc(read_source(root / name).parsed, name):
                return root / name
    return None
