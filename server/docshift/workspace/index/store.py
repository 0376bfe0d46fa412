"""A tree's symbols, docs, votes and failed rules, kept in SQLite and refreshed by content."""

import sqlite3
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from docshift.cache import cache_folder, digest
from docshift.errors import SourceError
from docshift.syntax.encoding import stored_path
from docshift.workspace.index.database import Database, Emptied
from docshift.workspace.index.index_records import FileRecords, read_files, records_of
from docshift.workspace.index.ledger import Ledger
from docshift.workspace.index.location import read_note, record_use
from docshift.workspace.index.parallel import map_on_cores

VERSION = 10  # Raise it when the schema, or what is read from a file, changes.
_BATCH = 12  # files
_WORTH_CORES = 1_500_000  # bytes to parse, or about a second on one core

_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT, digest TEXT, folder TEXT,
    language TEXT, family TEXT, test INTEGER, votes TEXT);
CREATE TABLE IF NOT EXISTS symbols (
    id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER REFERENCES files ON DELETE CASCADE,
    line INTEGER, owner TEXT, name TEXT, kind TEXT, bases TEXT,
    private INTEGER, overrides INTEGER, by_a_person INTEGER, documented INTEGER,
    abstract INTEGER);
CREATE INDEX IF NOT EXISTS symbols_by_name ON symbols (name, owner);
CREATE INDEX IF NOT EXISTS symbols_by_file ON symbols (file);
CREATE TABLE IF NOT EXISTS examples (
    id INTEGER PRIMARY KEY REFERENCES symbols ON DELETE CASCADE, key TEXT, code TEXT, doc TEXT);
CREATE TABLE IF NOT EXISTS types (
    symbol INTEGER REFERENCES symbols ON DELETE CASCADE, name TEXT, type TEXT);
CREATE INDEX IF NOT EXISTS types_by_symbol ON types (symbol);
CREATE INDEX IF NOT EXISTS types_by_name ON types (name);
CREATE TABLE IF NOT EXISTS failures (
    symbol INTEGER REFERENCES symbols ON DELETE CASCADE, vote_key TEXT, result TEXT);
CREATE INDEX IF NOT EXISTS failures_by_symbol ON failures (symbol);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5 (name, code);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab (terms, row);
CREATE TRIGGER IF NOT EXISTS forget AFTER DELETE ON examples
    BEGIN DELETE FROM terms WHERE rowid = old.id; END;
CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB);
"""
EXAMPLES = "examples JOIN symbols USING (id) JOIN files ON files.id = symbols.file"

Progress = Callable[[int, int], None]


def index_folder(group: str) -> Path:
    """Give the folder for one org's indexes, or for the bank's."""
    return cache_folder(f"index-{VERSION}") / digest(group)


class Index:
    def __init__(self, root: Path, group: str) -> None:
        self.root = root
        folder = index_folder(group)
        folder.mkdir(exist_ok=True)
        self.file = folder / f"{digest(str(root))}.sqlite"
        self.is_new = not self.file.exists()
        self.database = Database(self.file, _SCHEMA)
        record_use(self.file, root)

    def refresh(self, paths: Iterable[str], progress: Progress) -> list[str]:
        """Make the index hold exactly these files. Give a message for each that is unreadable."""
        again = partial(self._refresh, list(paths), progress)
        try:
            problems = again()
        except Emptied:
            problems = again()
        self.database.refill = again
        return problems

    def _refresh(self, paths: list[str], progress: Progress) -> list[str]:
        rows = self.database.rows("SELECT path, stamp, digest FROM files")
        known = {path: (stamp, content) for path, stamp, content in rows}
        stamps = {stored_path(path): self._stamp(path) for path in paths}
        if gone := [(path,) for path in known if path not in stamps]:
            with self.database.transaction() as connection:
                connection.executemany("DELETE FROM files WHERE path = ?", gone)
        states = ((path, *known.get(path, ("", ""))) for path in stamps)
        stale = [(path, content) for path, stamp, content in states if stamp != stamps[path]]
        batches = [stale[start : start + _BATCH] for start in range(0, len(stale), _BATCH)]
        size = sum(int(stamps[path].partition(" ")[0]) for path, _ in stale)
        spread = map_on_cores if size > _WORTH_CORES and len(batches) > 1 else map
        problems, done = [], 0
        for batch, found in zip(
            batches, spread(partial(read_files, self.root), batches), strict=True
        ):
            with self.database.transaction() as connection:
                for (path, _), result in zip(batch, found, strict=True):
                    if isinstance(result, SourceError):
                        connection.execute("DELETE FROM files WHERE path = ?", (path,))
                        problems.append(f"{self.root / path}: {result}")
                    else:
                        _store(connection, path, stamps[path], result)
            progress(done := done + len(batch), len(stale))
        return problems

    def overlay(self, path: str, raw: bytes, ledger: Ledger) -> None:
        """Index other content in a file's place, until the next refresh."""
        with self.database.transaction() as connection:
            _store(connection, path, "overlaid", records_of(path, raw, ledger))

    def detach(self) -> None:
        """Go on with a copy in memory, which no other process sees."""
        self.database.detach()

    @property
    def label(self) -> int:
        """A number that the index's owner stores with it, to tell later what it was built from."""
        return int(self.database.rows("PRAGMA user_version")[0][0])

    @label.setter
    def label(self, value: int) -> None:
        self.database.rows(f"PRAGMA user_version = {value}")

    def _stamp(self, path: str) -> str:
        try:
            status = (self.root / path).stat()
        except OSError:
            return "0 missing"
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def count(self, family: str | None = None) -> int:
        """Count the examples, of one family of languages or of all."""
        sql = f"SELECT count(*) FROM {EXAMPLES} WHERE family = coalesce(?, family)"
        return int(self.database.rows(sql, family)[0][0])


def _store(connection: sqlite3.Connection, path: str, stamp: str, rows: FileRecords) -> None:
    touch = "UPDATE files SET stamp = ? WHERE path = ? AND digest = ?"
    if connection.execute(touch, (stamp, path, rows.digest)).rowcount or not rows.file:
        return
    connection.execute("DELETE FROM files WHERE path = ?", (path,))
    insert = "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
    file = connection.execute(insert, (path, stamp, rows.digest, *rows.file)).lastrowid
    (first,) = connection.execute(
        "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence"
    ).fetchone()
    for table, values in (
        ("symbols", f"VALUES ({first} + ?, {file}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
        ("types", f"VALUES ({first} + ?, ?, ?)"),
        ("failures", f"VALUES ({first} + ?, ?, ?)"),
        ("examples", f"VALUES ({first} + ?, ?, ?, ?)"),
        ("terms", f"(rowid, name, code) VALUES ({first} + ?, ?, ?)"),
    ):
        connection.executemany(f"INSERT INTO {table} {values}", rows.tables[table])


def indexed_roots(group: str) -> list[Path]:
    """List the trees of a group that were indexed and still exist."""
    notes = map(read_note, sorted(index_folder(group).glob("*.root")))
    return [note.root for note in notes if note and note.root.is_dir()]
