"""Sentence vectors of the examples' code, built a batch at a time behind retrieval."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from docshift.workspace.index.hnsw import load_graph, save_graph
from docshift.workspace.index.store import Index, Progress

if TYPE_CHECKING:
    import numpy as np

# Gives a unit vector, as float32 bytes, for each text.
Embed = Callable[[Sequence[str]], list[bytes]]

_BATCH = 16
_EMBEDDED = "examples JOIN vectors USING (key)"
_MISSING = "SELECT DISTINCT key, code FROM examples WHERE key NOT IN (SELECT key FROM vectors)"


class Vectors:
    def __init__(self, index: Index) -> None:
        self._database = index.database
        self._loaded: tuple[object, Any] | None = None  # a graph, or ids and a matrix
        self._graph_file = index.file.with_suffix(".graph")

    def build(self, embed: Embed, progress: Progress) -> None:
        """Embed the code that has no vector yet. Vectors outlive moves and edits to docs."""
        missing = sorted(self._database.rows(_MISSING), key=lambda row: len(row[1]))
        for start in range(0, len(missing), _BATCH):
            keys, texts = zip(*missing[start : start + _BATCH], strict=True)
            rows = list(zip(keys, embed(texts), strict=True))
            with self._database.transaction() as connection:
                connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
            progress(start + len(rows), len(missing))
        if missing:
            with self._database.transaction() as connection:
                connection.execute(
                    "DELETE FROM vectors WHERE key NOT IN (SELECT key FROM examples)"
                )

    def missing(self) -> bool:
        return bool(self._database.rows(f"{_MISSING} LIMIT 1"))

    def ready(self) -> bool:
        """Whether nearly all examples have one, so that ranking by them is fair."""
        sql = "SELECT count(*), count(vectors.key) FROM examples LEFT JOIN vectors USING (key)"
        examples, vectors = self._database.rows(sql)[0]
        return bool(vectors) and vectors >= 0.9 * examples

    def __len__(self) -> int:
        return int(self._database.rows(f"SELECT count(*) FROM {_EMBEDDED}")[0][0])

    def save_graph(self) -> bool:
        """Make later searches approximate, until the examples change. This needs hnswlib."""
        ids, matrix = self._matrix()
        return save_graph(matrix, ids, self._graph_file, self._state())

    def nearest(self, query: bytes, count: int) -> dict[int, float]:
        """Give the ids of the examples closest to a vector, each with its cosine."""
        import numpy as np  # Slow to import, and most commands never get here.

        vector, revision = np.frombuffer(query, np.float32), self._database.revision
        if self._loaded is None or self._loaded[0] != revision:
            saved = self._graph_file.exists()
            graph = load_graph(self._graph_file, len(vector), self._state()) if saved else None
            self._loaded = revision, graph or self._matrix()
        if not isinstance(found := self._loaded[1], tuple):
            ids, distances = found.knn_query(vector, min(count, found.element_count))
            return dict(zip(ids[0].tolist(), (1 - distances[0]).tolist(), strict=True))
        ids, matrix = found
        cosines = matrix @ vector
        return {ids[row]: float(cosines[row]) for row in np.argsort(-cosines)[:count]}

    def _matrix(self) -> tuple[list[int], "np.ndarray"]:
        import numpy as np

        rows = self._database.rows(f"SELECT id, vector FROM {_EMBEDDED}")
        matrix = np.frombuffer(b"".join(vector for _, vector in rows), np.float32)
        return [id_ for id_, _ in rows], matrix.reshape(len(rows), -1)

    def _state(self) -> str:
        """An id is never used again, so these change whenever the examples do."""
        return str(self._database.rows("SELECT count(*), max(id), sum(id) FROM examples")[0])
