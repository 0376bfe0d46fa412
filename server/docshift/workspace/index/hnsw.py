"""Approximate search over many vectors, with hnswlib where that is installed."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

_EF = 200


def save_graph(matrix: Any, ids: list[int], path: Path, state: str) -> bool:
    try:
        import hnswlib
    except ImportError:
        return False
    graph = hnswlib.Index("ip", matrix.shape[1])
    graph.init_index(len(ids), ef_construction=_EF, random_seed=0)
    graph.add_items(matrix, ids)
    graph.save_index(str(path))
    path.with_suffix(".seal").write_text(_checksum(path, state))
    return True


def load_graph(path: Path, width: int, state: str) -> Any:
    """Give the graph if it is whole and of this state: a garbled one would crash the process."""
    with suppress(ImportError, OSError):
        if path.with_suffix(".seal").read_bytes() == _checksum(path, state).encode():
            import hnswlib

            graph = hnswlib.Index("ip", width)
            graph.load_index(str(path))
            graph.set_ef(_EF)
            return graph
    return None


def _checksum(path: Path, state: str) -> str:
    with path.open("rb") as file:
        return f"{state} {hashlib.file_digest(file, 'sha256').hexdigest()}"
