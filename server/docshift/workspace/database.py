"""SQLite files that several processes share."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock


class Database:
    """One connection that threads take turns at. A damaged file is started afresh."""

    def __init__(self, path: Path, schema: str) -> None:
        self._lock = threading.RLock()
        with FileLock(f"{path}.lock"):
            try:
                self._open(path, schema)
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError:
                self._connection.close()
                for suffix in ("", "-wal", "-shm"):
                    Path(f"{path}{suffix}").unlink(missing_ok=True)
                self._open(path, schema)

    def _open(self, path: Path | str, schema: str) -> None:
        self._connection = sqlite3.connect(path, 60, isolation_level=None, check_same_thread=False)
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA foreign_keys=ON;"
        self._connection.executescript(pragmas + schema)

    def detach(self) -> None:
        """Go on with a copy in memory, which nobody else sees."""
        with self._lock:
            stored = self._connection
            self._open(":memory:", "")
            stored.backup(self._connection)
            stored.close()

    def rows(self, sql: str, *values: Any) -> Sequence[Any]:
        with self._lock:
            return self._connection.execute(sql, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    @property
    def revision(self) -> tuple[int, int]:
        """A value that changes whenever any process writes."""
        return self.rows("PRAGMA data_version")[0][0], self._connection.total_changes
