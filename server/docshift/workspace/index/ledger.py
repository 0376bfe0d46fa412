"""The docs that Docshift wrote on this machine, so that it never learns from itself."""

from collections.abc import Iterable

from docshift.cache import cache_folder, digest
from docshift.workspace.index.database import Database

_FILE = "written-1.sqlite"  # The number is the format's version.
_SCHEMA = "CREATE TABLE IF NOT EXISTS written (digest TEXT PRIMARY KEY) WITHOUT ROWID;"


class Ledger:
    """Holds digests only. A doc that was re-wrapped is still Docshift's; a reworded one is not."""

    def __init__(self) -> None:
        self._database = Database(cache_folder("ledger") / _FILE, _SCHEMA)

    def record(self, docs: Iterable[tuple[str, str]]) -> None:
        """Note pairs of a symbol's qualified name and the doc written for it."""
        with self._database.transaction() as connection:
            rows = [(_key(name, doc),) for name, doc in docs]
            connection.executemany("INSERT OR IGNORE INTO written VALUES (?)", rows)

    def is_empty(self) -> bool:
        return not self._database.rows("SELECT 1 FROM written LIMIT 1")

    def holds(self, name: str, doc: str) -> bool:
        return bool(self._database.rows("SELECT 1 FROM written WHERE digest = ?", _key(name, doc)))


def _key(name: str, doc: str) -> str:
    bare = "".join(doc.split()).replace("*", "").replace('"', "").replace("'", "")
    return digest(f"{name} {bare}")
