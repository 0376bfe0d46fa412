"""The index's rows for one file. They need no database, so worker processes compute them."""

import json
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from docshift.analysis.words import code_terms, words
from docshift.cache import digest
from docshift.comments.placeholders import without_placeholders
from docshift.errors import SourceError
from docshift.syntax.encoding import disk_path
from docshift.syntax.source import decode_source, read_bytes
from docshift.workspace.discovery.generated import is_generated
from docshift.workspace.discovery.scan import is_test_path
from docshift.workspace.index.example import pack
from docshift.workspace.index.file_stats import file_stats, is_good_example
from docshift.workspace.index.ledger import Ledger

CODE_BYTES = 4000  # of a symbol are read for retrieval
_KEPT_CHARACTERS = 1200


@dataclass
class FileRecords:
    """Rows of each table. Those of a symbol start with its position in the file."""

    digest: str
    file: tuple[object, ...] = ()  # empty if the content is what the index has already
    tables: dict[str, list[tuple[object, ...]]] = field(default_factory=dict)


def return_key(name: str) -> str:
    """Give the name under which a function's return type is kept: `return is` for `isOpen`."""
    return "return " + next(iter(words(name)), "")


def read_files(root: Path, files: list[tuple[str, str]]) -> list[FileRecords | SourceError]:
    """Read pairs of a path and the digest that the index has for it."""
    ledger, found = Ledger(), list[FileRecords | SourceError]()
    for path, known in files:
        try:
            raw = read_bytes(root / disk_path(path))
            found.append(
                FileRecords(known) if digest(raw) == known else records_of(path, raw, ledger)
            )
        except SourceError as error:
            found.append(error)
    return found


def records_of(path: str, raw: bytes, ledger: Ledger) -> FileRecords:
    generated = is_generated(raw)
    parsed = decode_source(Path(path), b"" if generated else raw).parsed
    found, language = file_stats(parsed, ledger, testing=True), parsed.language
    votes = json.dumps({vote_key: list(counts.items()) for vote_key, counts in found.votes.items()})
    file = (str(PurePosixPath(path).parent), language.name, language.family, is_test_path(path))
    tables: dict[str, list[tuple[object, ...]]] = {
        name: [] for name in ("symbols", "types", "examples", "terms")
    }
    tables["failures"] = list(found.failures)
    for number, symbol in enumerate([] if generated else parsed.documentable):
        doc = found.docs.get(number)
        identity = (symbol.line, symbol.owner, symbol.name, symbol.kind, "\n".join(symbol.bases))
        flags = symbol.private, symbol.overrides, bool(doc), symbol.documented
        abstract = symbol.node.child_by_field_name("body") is None
        tables["symbols"].append((number, *identity, *flags, abstract))
        if doc is None:
            continue
        types = [(entry.name, entry.type) for entry in doc.params]
        types += [(return_key(symbol.name), entry.type) for entry in doc.returns if symbol.returns]
        tables["types"] += [(number, name, type_) for name, type_ in types if type_]
        if is_good_example(doc):
            code = parsed.code(symbol, CODE_BYTES)[:_KEPT_CHARACTERS]
            kept = without_placeholders(doc)
            declared = {param.name: param.type for param in symbol.params}
            tables["examples"].append((number, digest(code), code, pack(kept, declared)))
            terms = words(symbol.name), code_terms(f"{symbol.owner} {code}")
            if symbol.kind != "module":  # Modules are retrieved by nearness alone.
                tables["terms"].append((number, *map(" ".join, terms)))
    return FileRecords(digest(raw), (*file, votes), tables)
