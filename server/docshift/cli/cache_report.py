"""List the cache's content and sizes, and report on cleaning it."""

from pathlib import Path
from typing import Any

from rich.filesize import decimal

from docshift.cache import cache_root
from docshift.cli.output import Output
from docshift.errors import describe
from docshift.workspace.index.eviction import Item, disk_size, rebuildable

# The folders that are never cleaned: each one's name, and what it holds.
_KEPT = {
    "adapters": "trained adapters",
    "training": "unfinished adapters",
    "ledger": "digests of the docs that Docshift wrote",
    "bank-1": "the example bank",
    "process": "the model process's address, log and GPU checks",
    "corpus": "the harness's packages",
    "trees": "the harness's copies of repositories",
    "answers": "the harness's model answers",
    "starts": "the harness's trained starting points",
    "courses": "the harness's unfinished training",
}


def show_cache(output: Output, as_json: bool) -> None:
    items = list(rebuildable())
    rows = [_row(item) for item in items]
    for name in _KEPT:
        if (folder := cache_root() / name).is_dir():
            scratch = sum(item.size() for item in items if item.path.parent == folder)
            rows.append(_fields(name.removesuffix("-1"), folder, disk_size(folder) - scratch))
    for row in rows:
        _print(output, row, as_json)
    output.note(f"{_total(rows)} in {cache_root()}.")
    if stale := [row for row in rows if row["stale"]]:
        output.note(f"`docshift cache --clean` frees {_total(stale)}.")


def clean_cache(output: Output, everything: bool, as_json: bool) -> None:
    removed = []
    for item in rebuildable():
        # Only its own release knows how to tell that an index of a newer format is in use.
        if not (item.stale or everything) or item.state == "newer format":
            continue
        row = _row(item)
        try:
            row["removed"] = item.delete()
        except OSError as error:
            output.error(f"cannot delete {item.path}: {describe(error)}")
            continue
        if row["removed"]:
            removed.append(row)
        else:
            output.note(f"Kept {item.path}: an editor or a command has it open.")
        if row["removed"] or as_json:
            _print(output, row, as_json)
    output.note(f"Freed {_total(removed)}.")


def _row(item: Item) -> dict[str, Any]:
    workspace = str(item.workspace) if item.workspace else None
    known = {"state": item.state, "stale": item.stale, "workspace": workspace}
    return _fields(item.kind, item.path, item.size()) | known


def _fields(kind: str, path: Path, size: int) -> dict[str, Any]:
    usual = {"state": "present", "stale": False, "workspace": None}
    return {"kind": kind, "path": str(path), "bytes": size, **usual}


def _total(rows: list[dict[str, Any]]) -> str:
    return decimal(sum(row["bytes"] for row in rows))


def _print(output: Output, row: dict[str, Any], as_json: bool) -> None:
    if as_json:
        output.record(row)
        return
    inside = Path(row["path"]).relative_to(cache_root()).as_posix()
    state = "" if row["state"] == "present" else f" ({row['state']})"
    about = row["workspace"] or _KEPT.get(inside, inside)
    output.line(f"{decimal(row['bytes']):>10}  {row['kind']:<10} {about}{state}")
