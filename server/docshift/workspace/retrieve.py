"""Rank one index's examples for a symbol, found by BM25, vectors and nearness."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from docshift.syntax.encoding import stored_path
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol
from docshift.workspace.example import Example, unpack
from docshift.workspace.index import EXAMPLES, Index
from docshift.workspace.likeness import Likeness
from docshift.workspace.rows import CODE_BYTES
from docshift.workspace.scan import is_test_path
from docshift.workspace.terms import code_terms, words

CANDIDATES = 40  # from each of the three sources
_QUERY_TERMS = 32
_NAME_WEIGHT = 4.0
_VECTOR_WEIGHT = 1.4
_TEST_WEIGHT = 1.0  # for a test among tests, and other code among other code


@dataclass(frozen=True)
class Query:
    path: str
    symbol: Symbol
    code: str
    family: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", stored_path(self.path))

    @classmethod
    def of(cls, path: str, parsed: Parsed, symbol: Symbol) -> "Query":
        """Ask for what would help to document a symbol."""
        return cls(path, symbol, parsed.code(symbol, 20 * CODE_BYTES), parsed.language.family)


@dataclass(frozen=True)
class Hit:
    example: Example
    score: float
    related: bool  # it shares words with the query
    index: Index


def search(
    index: Index, query: Query, origin: str, cosines: Mapping[int, float] | None = None
) -> list[Hit]:
    """Give the best examples first. `cosines` holds those of the nearest vectors, if known."""
    lexical = _bm25(index, query) if query.symbol.kind != "module" else {}
    cosines = cosines or {}
    floor = min(cosines.values(), default=0.0)
    nearby = _nearby(index, query) if origin != "org" else []
    ids = json.dumps([*lexical, *cosines, *nearby])
    rows = index.database.rows(
        f"SELECT examples.id, path, line, owner, name, kind, code, doc, test FROM {EXAMPLES}"
        " WHERE examples.id IN (SELECT value FROM json_each(?)) AND family = ?"
        f" AND {_alike(query)}",
        ids,
        query.family,
    )
    examples = {
        id_: (Example(path, line, owner, name, kind, code, *unpack(doc), origin, index.root), test)
        for id_, path, line, owner, name, kind, code, doc, test in rows
    }
    # The symbol's own doc may be on disk while the editor's copy has none.
    examples = {id_: pair for id_, pair in examples.items() if not _is_target(pair[0], query)}
    best = max((lexical[id_] for id_ in examples if id_ in lexical), default=1.0)
    in_tests, likeness = is_test_path(query.path), Likeness(query.path, query.symbol, query.code)
    hits = []
    for id_, (example, test) in examples.items():
        score = lexical.get(id_, 0.0) / best + _VECTOR_WEIGHT * cosines.get(id_, floor)
        score += likeness.of(example) + _TEST_WEIGHT * (test == in_tests)
        hits.append(Hit(example, score, id_ in lexical or example.kind == "module", index))
    return sorted(hits, key=lambda hit: (-hit.score, hit.example.path, hit.example.line))


def _alike(query: Query) -> str:
    """A module is an example only to a module."""
    return f"kind {'=' if query.symbol.kind == 'module' else '!='} 'module'"


def _is_target(example: Example, query: Query) -> bool:
    symbol = query.symbol
    declared = {param.name: param.type for param in symbol.params}  # An overload's differ.
    ours = ("repo", query.path, symbol.qualified_name, symbol.kind, declared)
    theirs = (example.origin, example.path, example.qualified_name, example.kind, example.declared)
    return ours == theirs


def _bm25(index: Index, query: Query) -> dict[int, float]:
    name = words(query.symbol.name)
    present = index.database.rows(
        "SELECT term FROM vocabulary WHERE term IN (SELECT value FROM json_each(?))"
        " ORDER BY doc, term LIMIT ?",
        json.dumps(code_terms(f"{query.symbol.owner} {query.code}")),
        _QUERY_TERMS,
    )
    terms = dict.fromkeys([*name, *(term for (term,) in present)])
    if not terms:
        return {}
    rows = index.database.rows(
        f"SELECT terms.rowid, -bm25(terms, {_NAME_WEIGHT}, 1) AS score FROM terms"
        " CROSS JOIN symbols ON symbols.id = terms.rowid CROSS JOIN files ON files.id = file"
        " WHERE terms MATCH ? AND family = ?"
        " ORDER BY score DESC LIMIT ?",
        " OR ".join(f'"{term}"' for term in terms),
        query.family,
        CANDIDATES,
    )
    return dict(rows)


def _nearby(index: Index, query: Query) -> list[int]:
    """List the closest examples of the file or, failing that, any of the folder or the tree."""
    select = f"SELECT examples.id FROM {EXAMPLES} WHERE family = ? AND {_alike(query)} AND"
    folder = str(PurePosixPath(query.path).parent)
    for condition, *values in (
        ("path = ? ORDER BY abs(line - ?)", query.path, query.symbol.line),
        ("folder = ?", folder),
        ("true",),
    ):
        rows = index.database.rows(
            f"{select} {condition} LIMIT {CANDIDATES}", query.family, *values
        )
        if len(rows) > 4:
            break
    return [id_ for (id_,) in rows]
