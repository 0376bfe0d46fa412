"""Predictions and references in files, as CodeXGLUE's evaluators take them."""

import re
from pathlib import Path

from shift_harness.inputs import DataError, parse_json, read_lines
from shift_harness.metrics.metric import Pair

_WITH_ID = re.compile(r"(\d+)(?:\t(.*))?")
Lines = list[tuple[str, str]]  # each a place and a text


def read_pairs(task: str, language: str, predictions: Path, references: Path) -> list[Pair]:
    """Pair two files by id where the references have ids, and otherwise line by line."""
    written, real = list(read_lines(predictions)), list(read_lines(references))
    while real and not real[-1][1].strip():
        real.pop()
    if not real:
        raise DataError(f"{references}: is empty")
    labelled = task in ("clone", "defect")
    if labelled or all(_WITH_ID.fullmatch(line) for _, line in real if line.strip()):
        outputs = dict(_keyed(written, labelled))
        wanted = _keyed(real, labelled)
        if missing := [key for key, _ in wanted if key not in outputs]:
            raise DataError(f"{predictions}: has nothing for id {missing[0]}")
        return [Pair(outputs[key], text, language) for key, text in wanted]
    if written and all(re.match(r"\d+\t", line) for _, line in written[:3]):
        place = next(place for place, line in real if line and not _WITH_ID.fullmatch(line))
        raise DataError(f"{place}: has no id, though the predictions do")
    # A blank line among the predictions is an empty one, unless it is past the last reference.
    if len(written) < len(real) or any(line.strip() for _, line in written[len(real) :]):
        raise DataError(f"{predictions}: has {len(written)} lines for {len(real)} references")
    sides = _texts(predictions, written), _texts(references, real)
    return [Pair(output, text, language) for output, text in zip(*sides, strict=False)]


def _texts(path: Path, lines: Lines) -> list[str]:
    """Give the lines or, of a JSON Lines file, their strings, which may span lines."""
    if path.suffix.lower() != ".jsonl":
        return [line.strip() for _, line in lines]
    texts = []
    for place, line in lines:
        texts.append(parse_json(place, line) if line.strip() else "")
        if not isinstance(texts[-1], str):
            raise DataError(f"{place}: must be a JSON string")
    return texts


def _keyed(lines: Lines, labelled: bool) -> list[tuple[str, str]]:
    read = _label if labelled else _numbered
    return [read(place, line) for place, line in lines if line.strip()]


def _numbered(place: str, line: str) -> tuple[str, str]:
    if not (match := _WITH_ID.fullmatch(line)):
        raise DataError(f"{place}: must be an id, a tab and a text, as in the references")
    return match[1], match[2] or ""


def _label(place: str, line: str) -> tuple[str, str]:
    row = parse_json(place, line) if line.lstrip().startswith("{") else None
    *key, label = map(str, (row.get("idx"), row.get("target"))) if row else line.split()
    if not key or label not in ("0", "1"):
        raise DataError(f"{place}: must be ids and a label of 0 or 1, or have `idx` and `target`")
    return " ".join(key), label
