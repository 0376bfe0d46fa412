"""The questions that the rest of Docshift asks of an index."""

import json
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from docshift.workspace.index.example import Example, unpack
from docshift.workspace.index.store import EXAMPLES, Index

# For each vote key, pairs of a value and how many docs voted for it.
StoredVotes = dict[str, list[tuple[Any, int]]]

_COLUMNS = "path, line, owner, name, kind, code, doc"
_WITHIN = "(?1 = '.' OR substr(path, 1, length(?1) + 1) = ?1 || '/')"  # ?1 is a folder


class SymbolRow(NamedTuple):
    path: str
    in_test: bool
    owner: str
    name: str
    kind: str
    bases: str  # one on each line
    private: bool
    overrides: bool
    by_a_person: bool  # whether it has a doc that Docshift did not write
    documented: bool


class SymbolName(NamedTuple):
    line: int
    owner: str
    name: str

    @property
    def qualified_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


class TypeUse(NamedTuple):
    type: str
    same_file: bool
    same_folder: bool


def examples_by_id(
    index: Index, ids: Iterable[int], family: str, modules: bool, origin: str
) -> dict[int, tuple[Example, bool]]:
    """Give examples, each with whether it is in a test. They are all `modules`, or none is."""
    rows = index.database.rows(
        f"SELECT examples.id, test, {_COLUMNS} FROM {EXAMPLES}"
        " WHERE examples.id IN (SELECT value FROM json_each(?))"
        " AND family = ? AND (kind = 'module') = ?",
        json.dumps(list(ids)),
        family,
        modules,
    )
    return {id_: (_example(index, row, origin), test) for id_, test, *row in rows}


def examples_within(index: Index, folder: str, limit: int) -> list[Example]:
    """Give a folder's examples, in an order that their code alone decides."""
    sql = f"SELECT {_COLUMNS} FROM {EXAMPLES} WHERE {_WITHIN} ORDER BY key LIMIT {limit}"
    return [_example(index, row, "repo") for row in index.database.rows(sql, folder)]


def _example(index: Index, row: Sequence[Any], origin: str) -> Example:
    path, line, owner, name, kind, code, doc = row
    return Example(path, line, owner, name, kind, code, *unpack(doc), origin, index.root)


def named_docs_within(index: Index, folder: str) -> list[str]:
    """Give each example's name and stored doc, as one text."""
    rows = index.database.rows(f"SELECT name || doc FROM {EXAMPLES} WHERE {_WITHIN}", folder)
    return [text for (text,) in rows]


def rarest_terms(index: Index, terms: list[str], limit: int) -> list[str]:
    """Give those of some terms that the index has, the rarest first."""
    rows = index.database.rows(
        "SELECT term FROM vocabulary WHERE term IN (SELECT value FROM json_each(?))"
        " ORDER BY doc, term LIMIT ?",
        json.dumps(terms),
        limit,
    )
    return [term for (term,) in rows]


def bm25(
    index: Index, terms: Iterable[str], family: str, name_weight: float, limit: int
) -> dict[int, float]:
    """Give the ids of the examples that best match any of some terms, with their scores."""
    rows = index.database.rows(
        f"SELECT terms.rowid, -bm25(terms, {name_weight}, 1) AS score FROM terms"
        " CROSS JOIN symbols ON symbols.id = terms.rowid CROSS JOIN files ON files.id = file"
        " WHERE terms MATCH ? AND family = ? ORDER BY score DESC LIMIT ?",
        " OR ".join(f'"{term}"' for term in terms),
        family,
        limit,
    )
    return dict(rows)


def nearby(index: Index, path: str, line: int, family: str, modules: bool, limit: int) -> list[int]:
    """List the closest examples of a file or, if it has few, any of its folder or of the tree."""
    select = f"SELECT examples.id FROM {EXAMPLES} WHERE family = ? AND (kind = 'module') = ? AND"
    for condition, *values in (
        ("path = ? ORDER BY abs(line - ?)", path, line),
        ("folder = ?", str(PurePosixPath(path).parent)),
        ("true",),
    ):
        rows = index.database.rows(f"{select} {condition} LIMIT {limit}", family, modules, *values)
        if len(rows) > 4:
            break
    return [id_ for (id_,) in rows]


def symbols(index: Index, family: str) -> list[SymbolRow]:
    sql = (
        "SELECT path, test, owner, name, kind, bases, private, overrides, by_a_person, documented"
        " FROM symbols JOIN files ON files.id = file WHERE family = ?"
    )
    return list(map(SymbolRow._make, index.database.rows(sql, family)))


def symbol_places(index: Index, folder: str) -> Sequence[tuple[bool, str, int, str]]:
    """For each named function and class, give whether it has a doc, and its path, line and name."""
    return index.database.rows(
        "SELECT documented, path, line, name FROM symbols JOIN files ON files.id = file"
        f" WHERE kind NOT IN ('callback', 'module') AND {_WITHIN} ORDER BY path, line",
        folder,
    )


def count_functions(index: Index) -> int:
    sql = "SELECT count(*) FROM symbols WHERE kind NOT IN ('class', 'module')"
    return int(index.database.rows(sql)[0][0])


def paths_with_symbols(index: Index) -> set[str]:
    rows = index.database.rows("SELECT path FROM files WHERE id IN (SELECT file FROM symbols)")
    return {path for (path,) in rows}


def indexed_paths(index: Index) -> set[str]:
    return {path for (path,) in index.database.rows("SELECT path FROM files")}


def paths_among(index: Index, paths: list[str]) -> set[str]:
    sql = "SELECT path FROM files WHERE path IN (SELECT value FROM json_each(?))"
    return {path for (path,) in index.database.rows(sql, json.dumps(paths))}


def paths_in_folder(index: Index, folder: str, family: str) -> list[str]:
    """List a folder's own files, but for its tests."""
    sql = "SELECT path FROM files WHERE folder = ? AND family = ? AND NOT test ORDER BY path"
    return [path for (path,) in index.database.rows(sql, folder, family)]


def paths_defining(
    index: Index,
    family: str,
    name: str,
    owner: str | None,
    folder: str | None,
    abstract: bool | None,
) -> list[str]:
    """List the files with a symbol of some name. None stands for any value."""
    rows = index.database.rows(
        "SELECT DISTINCT path FROM symbols CROSS JOIN files ON files.id = file"
        " WHERE name = ? AND owner = coalesce(?, owner) AND family = ?"
        " AND folder = coalesce(?, folder) AND abstract = coalesce(?, abstract) ORDER BY path",
        *(name, owner, family, folder, abstract),
    )
    return [path for (path,) in rows]


def failures_of_file(index: Index, path: str, vote_keys: list[str]) -> list[tuple[SymbolName, str]]:
    """List the packed failures under some vote keys, in the order that the rules gave them."""
    rows = index.database.rows(
        "SELECT line, owner, name, result FROM files CROSS JOIN symbols ON file = files.id"
        " CROSS JOIN failures ON symbol = symbols.id"
        " WHERE path = ? AND vote_key IN (SELECT value FROM json_each(?)) ORDER BY failures.rowid",
        path,
        json.dumps(vote_keys),
    )
    return [(SymbolName(*symbol), result) for *symbol, result in rows]


def failed_vote_keys(index: Index) -> list[str]:
    return [key for (key,) in index.database.rows("SELECT DISTINCT vote_key FROM failures")]


def votes_of_files(index: Index, language: str) -> list[tuple[str, bool, StoredVotes]]:
    """For each file of a language, give its folder, whether it is a test, and its votes."""
    rows = index.database.rows("SELECT folder, test, votes FROM files WHERE language = ?", language)
    return [(folder, test, json.loads(votes)) for folder, test, votes in rows]


def type_uses(index: Index, name: str, path: str, family: str) -> list[TypeUse]:
    """List the types that docs give to a name, and how near each doc is to a file."""
    rows = index.database.rows(
        "SELECT type, path = ?1, folder = (SELECT folder FROM files WHERE path = ?1) FROM types"
        " JOIN symbols ON symbols.id = symbol JOIN files ON files.id = file"
        " WHERE types.name = ?2 AND family = ?3",
        path,
        name,
        family,
    )
    return list(map(TypeUse._make, rows))
