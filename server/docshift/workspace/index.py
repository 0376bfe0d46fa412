"""A tree's symbols, docs and votes, kept in SQLite and refreshed by content."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath

from docshift.cache import cache_folder, digest
from docshift.errors import SourceError
from docshift.syntax.source import decode_source, read_bytes
from docshift.workspace.database import Database
from docshift.workspace.example import pack
from docshift.workspace.ledger import Ledger
from docshift.workspace.scan import is_generated, is_test_path
from docshift.workspace.survey import is_good_example, survey
from docshift.workspace.terms import code_terms, words

VERSION = 2  # Raise it when the schema, or what is read from a file, changes.
CODE_BYTES = 4000  # of a symbol are read for retrieval
_KEPT_CHARACTERS = 1200
_BATCH = 50

_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, folder TEXT, stamp TEXT, digest TEXT,
    language TEXT, family TEXT, test INTEGER, votes TEXT);
CREATE TABLE IF NOT EXISTS symbols (
    id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER REFERENCES files ON DELETE CASCADE,
    line INTEGER, owner TEXT, name TEXT, kind TEXT, bases TEXT,
    private INTEGER, overrides INTEGER, documented INTEGER);
CREATE INDEX IF NOT EXISTS symbols_by_file ON symbols (file);
CREATE TABLE IF NOT EXISTS examples (
    id INTEGER PRIMARY KEY REFERENCES symbols ON DELETE CASCADE, key TEXT, code TEXT, doc TEXT);
CREATE TABLE IF NOT EXISTS types (
    symbol INTEGER REFERENCES symbols ON DELETE CASCADE, name TEXT, type TEXT);
CREATE INDEX IF NOT EXISTS types_by_symbol ON types (symbol);
CREATE INDEX IF NOT EXISTS types_by_name ON types (name);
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


def return_key(name: str) -> str:
    """Give the name under which a function's return type is kept: `return is` for `isOpen`."""
    return "return " + next(iter(words(name)), "")


class Index:
    def __init__(self, root: Path, group: str) -> None:
        self.root = root
        folder = index_folder(group)
        folder.mkdir(exist_ok=True)
        self.file = folder / f"{digest(str(root))}.sqlite"
        self.database = Database(self.file, _SCHEMA)
        note = self.file.with_suffix(".root")
        if not note.exists():
            note.write_text(json.dumps(str(root)))

    def refresh(self, paths: Iterable[str], ledger: Ledger, progress: Progress) -> list[str]:
        """Make the index hold exactly these files. Give a message for each that is unreadable."""
        known = {
            p: (s, d) for p, s, d in self.database.rows("SELECT path, stamp, digest FROM files")
        }
        stamps = {path: self._stamp(path) for path in paths if path.isprintable()}
        if gone := [(path,) for path in known if path not in stamps]:
            with self.database.transaction() as connection:
                connection.executemany("DELETE FROM files WHERE path = ?", gone)
        stale = [path for path, stamp in stamps.items() if known.get(path, ("",))[0] != stamp]
        problems = []
        for start in range(0, len(stale), _BATCH):
            with self.database.transaction() as connection:
                for path in stale[start : start + _BATCH]:
                    try:
                        raw = read_bytes(self.root / path)
                        self._update(connection, path, raw, stamps[path], ledger)
                    except SourceError as error:
                        problems.append(f"{self.root / path}: {error}")
            progress(min(start + _BATCH, len(stale)), len(stale))
        return problems

    def overlay(self, path: str, raw: bytes, ledger: Ledger) -> None:
        """Index other content in a file's place, until the next refresh."""
        with self.database.transaction() as connection:
            self._update(connection, path, raw, "overlaid", ledger)

    def _stamp(self, path: str) -> str:
        try:
            status = (self.root / path).stat()
        except OSError:
            return "missing"
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def _update(
        self, connection: sqlite3.Connection, path: str, raw: bytes, stamp: str, ledger: Ledger
    ) -> None:
        content = digest(raw)
        touch = "UPDATE files SET stamp = ? WHERE path = ? AND digest = ?"
        if connection.execute(touch, (stamp, path, content)).rowcount:
            return
        connection.execute("DELETE FROM files WHERE path = ?", (path,))
        parsed = decode_source(self.root / path, b"" if is_generated(raw) else raw).parsed
        found = survey(parsed, ledger)
        votes = json.dumps({ballot: list(tally.items()) for ballot, tally in found.votes.items()})
        folder, language = str(PurePosixPath(path).parent), parsed.language
        file = connection.execute(
            "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                path,
                folder,
                stamp,
                content,
                language.name,
                language.family,
                is_test_path(path),
                votes,
            ),
        ).lastrowid
        for number, symbol in enumerate(parsed.symbols):
            doc = found.docs.get(number)
            identity = (file, symbol.line, symbol.owner, symbol.name, symbol.kind)
            flags = (symbol.private, symbol.overrides, doc is not None)
            row = connection.execute(
                "INSERT INTO symbols VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*identity, "\n".join(symbol.bases), *flags),
            ).lastrowid
            if doc is None:
                continue
            types = [(row, entry.name, entry.type) for entry in doc.params if entry.type]
            types += [
                (row, return_key(symbol.name), e.type)
                for e in doc.returns
                if e.type and symbol.returns
            ]
            connection.executemany("INSERT INTO types VALUES (?, ?, ?)", types)
            if is_good_example(doc):
                code = parsed.code(symbol, CODE_BYTES)[:_KEPT_CHARACTERS]
                declared = {param.name: param.type for param in symbol.params}
                example = (row, digest(code), code, pack(doc, declared))
                connection.execute("INSERT INTO examples VALUES (?, ?, ?, ?)", example)
                terms = " ".join(words(symbol.name)), " ".join(code_terms(f"{symbol.owner} {code}"))
                connection.execute(
                    "INSERT INTO terms (rowid, name, code) VALUES (?, ?, ?)", (row, *terms)
                )

    def count(self, family: str | None = None) -> int:
        """Count the examples, of one family of languages or of all."""
        sql = f"SELECT count(*) FROM {EXAMPLES} WHERE family = coalesce(?, family)"
        return int(self.database.rows(sql, family)[0][0])


def indexed_roots(group: str) -> list[Path]:
    """List the trees of a group that were indexed and still exist."""
    notes = sorted(index_folder(group).glob("*.root"))
    roots = (Path(json.loads(text)) for note in notes if (text := note.read_text()))
    return [root for root in roots if root.is_dir()]
