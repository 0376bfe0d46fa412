"""Rank one index's examples for a symbol, found by BM25, vectors and nearness."""

from collections.abc import Mapping
from dataclasses import dataclass

from docshift.analysis.words import code_terms, words
from docshift.retrieval.ranking import Similarity
from docshift.syntax.encoding import stored_path
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol
from docshift.workspace.discovery.scan import is_test_path
from docshift.workspace.document import Document
from docshift.workspace.index import queries
from docshift.workspace.index.example import Example
from docshift.workspace.index.index_records import CODE_BYTES
from docshift.workspace.index.store import Index

CANDIDATES = 40  # from each of the three sources
_QUERY_TERMS = 32
_NAME_WEIGHT = 4.0
_VECTOR_WEIGHT = 1.4
_TEST_WEIGHT = 1.0  # if the example and the query are both tests, or neither is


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
        """Give the query for examples that would help to document a symbol."""
        return cls(path, symbol, parsed.code(symbol, 20 * CODE_BYTES), parsed.language.family)

    @classmethod
    def at(cls, document: Document, symbol: Symbol) -> "Query":
        return cls.of(document.relative_path, document.parsed, symbol)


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
    modules = query.symbol.kind == "module"  # A module is an example only to a module.
    place = query.path, query.symbol.line, query.family, modules
    nearby = queries.nearby(index, *place, CANDIDATES) if origin != "org" else []
    ids = [*lexical, *cosines, *nearby]
    examples = queries.examples_by_id(index, ids, query.family, modules, origin)
    # The symbol's own doc may be on disk while the editor's copy has none.
    examples = {id_: pair for id_, pair in examples.items() if not _is_target(pair[0], query)}
    best = max((lexical[id_] for id_ in examples if id_ in lexical), default=1.0)
    in_tests, similarity = (
        is_test_path(query.path),
        Similarity(query.path, query.symbol, query.code),
    )
    hits = []
    for id_, (example, test) in examples.items():
        score = lexical.get(id_, 0.0) / best + _VECTOR_WEIGHT * cosines.get(id_, floor)
        score += similarity.of(example) + _TEST_WEIGHT * (test == in_tests)
        hits.append(Hit(example, score, id_ in lexical or example.kind == "module", index))
    return sorted(hits, key=lambda hit: (-hit.score, hit.example.path, hit.example.line))


def _is_target(example: Example, query: Query) -> bool:
    symbol = query.symbol
    declared = {param.name: param.type for param in symbol.params}  # They tell overloads apart.
    ours = ("repo", query.path, symbol.qualified_name, symbol.kind, declared)
    theirs = (example.origin, example.path, example.qualified_name, example.kind, example.declared)
    return ours == theirs


def _bm25(index: Index, query: Query) -> dict[int, float]:
    in_code = code_terms(f"{query.symbol.owner} {query.code}")
    rarest = queries.rarest_terms(index, in_code, _QUERY_TERMS)
    terms = dict.fromkeys([*words(query.symbol.name), *rarest])
    return queries.bm25(index, terms, query.family, _NAME_WEIGHT, CANDIDATES) if terms else {}
