"""Sentence vectors of the examples' code, built a batch at a time behind retrieval."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from docshift.workspace.index import Index, Progress

if TYPE_CHECKING:
    import numpy as np

# Gives a unit vector, as float32 bytes, for each text.
Embed = Callable[[Sequence[str]], list[bytes]]

_BATCH = 16
_MISSING = "SELECT DISTINCT key, code FROM examples WHERE key NOT IN (SELECT key FROM vectors)"


class Vectors:
    def __init__(self, index: Index) -> None:
        self._database = index.database
        self._loaded: tuple[object, list[int], np.ndarray] | None = None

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

    def nearest(self, query: bytes, count: int) -> dict[int, float]:
        """Give the ids of the examples closest to a vector, each with its cosine."""
        import numpy as np  # Slow to import, and most commands never get here.

        revision = self._database.revision
        if self._loaded is None or self._loaded[0] != revision:
            rows = self._database.rows("SELECT id, vector FROM examples JOIN vectors USING (key)")
            matrix = np.frombuffer(b"".join(vector for _, vector in rows), np.float32)
            self._loaded = revision, [id_ for id_, _ in rows], matrix.reshape(-1, len(query) // 4)
        _, ids, matrix = self._loaded
        cosines = matrix @ np.frombuffer(query, np.float32)
        return {ids[row]: float(cosines[row]) for row in np.argsort(-cosines)[:count]}
