"""Records from source files, through Docshift's own parser. Nothing is run."""

import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from docshift.comments.convention.observe import read_doc
from docshift.comments.doc import Doc
from docshift.comments.formats.delimiters import unwrap
from docshift.errors import SourceError
from docshift.syntax.source import decode_source, read_bytes
from docshift.syntax.stubs import find_stub
from docshift.workspace.discovery.generated import is_generated
from docshift.workspace.discovery.scan import is_test_path, scan
from docshift.workspace.index.file_stats import is_good_example
from shift_harness.corpus.record import Record
from shift_harness.corpus.snippet import body_span

# Names the cached records of each package. Raise it when the same files would give other records.
VERSION = 2
_WORDS = 3  # at least, in a summary, as in CodeSearchNet
_LONGEST = 8000  # bytes


def mine(root: Path, org: str, repo: str, within: Path | None = None) -> Iterator[Record]:
    """List the documented functions that have a body, outside tests."""
    for path in sorted(scan(root, within=within)):
        if not is_test_path(path):
            with suppress(SourceError):
                yield from _mine_file(root, org, repo, path)


def is_reference(doc: Doc) -> bool:
    """Whether a doc's summary is fit to score another against."""
    return is_good_example(doc) and len(doc.summary.split()) >= _WORDS


def _mine_file(root: Path, org: str, repo: str, path: str) -> Iterator[Record]:
    if is_generated(raw := read_bytes(root / path)):
        return
    parsed = decode_source(root / path, raw).parsed
    for symbol in parsed.symbols:
        if symbol.kind in ("class", "namespace", "callback") or symbol.broken or not symbol.doc:
            continue
        if not is_reference(doc := read_doc(symbol, parsed.language)[0]):
            continue
        code = parsed.code(symbol, _LONGEST + 1)
        if len(code) < _LONGEST and body_span(symbol) and not find_stub(symbol, parsed.lines):
            text = textwrap.dedent("\n".join(line.text for line in unwrap(symbol.doc))).strip()
            facts = (parsed.language.name, symbol.qualified_name, symbol.line)
            yield Record(org, repo, path, code, text, doc.summary, *facts)
