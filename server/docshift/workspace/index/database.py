"""SQLite files that several processes share."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from docshift.errors import DocshiftError


class Emptied(DocshiftError):
    """A file proved to be damaged, and now holds nothing."""


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or "decode" in str(error)


def _unlink(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def delete_unless_open(path: Path, companions: Iterable[Path]) -> bool:
    """Delete a database and the files that go with it, unless any process has it open."""
    lock = Path(f"{path}.lock")
    try:
        with FileLock(lock, blocking=False):  # Every release holds this while it opens the file.
            if _is_open(path):
                return False
            _unlink(path)
            for companion in companions:
                companion.unlink(missing_ok=True)
    except Timeout:
        return False
    with suppress(OSError):
        lock.unlink()
    return True


def _is_open(path: Path) -> bool:
    """In WAL mode even an idle connection holds a shared lock, which denies an exclusive one."""
    try:
        with closing(sqlite3.connect(path, 0)) as connection:
            connection.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK;")
    except sqlite3.DatabaseError as error:
        return _code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
    except UnicodeDecodeError:  # SQLite's message quotes a garbled schema.
        return False
    return False


class Database:
    """One connection that threads take turns at. A damaged file is started afresh."""

    def __init__(self, path: Path, schema: str) -> None:
        self.refill: Callable[[], object] = lambda: None  # after a query has met damage
        self._lock, self._schema = threading.RLock(), schema
        with FileLock(f"{path}.lock"):
            try:
                self._open(path, schema)
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if isinstance(error, sqlite3.OperationalError) and _code(error) > 1:
                    raise  # It is locked, full or read-only.
                self._connection.close()
                _unlink(path)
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
            with suppress(Emptied), self._mending():
                return self._connection.execute(sql, values).fetchall()
            self.refill()
            return self._connection.execute(sql, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._mending(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    @contextmanager
    def _mending(self) -> Iterator[None]:
        """Empty the file in place, so that other processes which have it open can go on."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise
            with closing(sqlite3.connect(":memory:")) as fresh:
                fresh.executescript(self._schema)
                fresh.backup(self._connection)
            raise Emptied("the cache was damaged, and has been reset; try again") from error

    @property
    def revision(self) -> tuple[int, int]:
        """A value that changes whenever any process writes."""
        return self.rows("PRAGMA data_version")[0][0], self._connection.total_changes
