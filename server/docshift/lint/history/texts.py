"""A file's earlier texts: in the editor, on disk, and in git."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import tee
from pathlib import Path
from weakref import WeakKeyDictionary

from docshift.errors import SourceError
from docshift.lint.history.commits import committed_versions
from docshift.syntax.language import Language
from docshift.syntax.parse import Parsed
from docshift.syntax.source import decode_source, read_bytes
from docshift.workspace.document import Document


@dataclass
class EarlierText:
    path: Path
    data: bytes
    committed: bool = False
    language: Language | None = None  # of an editor's text, which is UTF-8 and may have no file

    @cached_property
    def parsed(self) -> Parsed | None:
        with suppress(SourceError):
            if self.language:
                parsed = Parsed(self.data.decode(), self.language)
            else:
                parsed = decode_source(self.path, self.data).parsed
            return parsed if parsed.symbols else None
        return None


_cache: WeakKeyDictionary[Document, dict[bool, Iterator[EarlierText]]] = WeakKeyDictionary()


def earlier_texts(document: Document, recent: bool) -> Iterator[EarlierText]:
    """Give the texts newest first. Each is read and parsed once for all the document's symbols.

    `recent` limits the commits, as for `committed_versions`.
    """
    read = _cache.setdefault(document, {})
    if recent not in read:
        read[recent] = _texts(document.path, document.parsed.language, document.typed, recent)
    read[recent], texts = tee(read[recent])
    return texts


def _texts(
    path: Path, language: Language, typed: Iterable[str], recent: bool
) -> Iterator[EarlierText]:
    for text in typed:
        yield EarlierText(path, text.encode(errors="replace"), language=language)
    with suppress(SourceError):
        yield EarlierText(path, read_bytes(path))
    for data in committed_versions(path, recent):
        yield EarlierText(path, data, committed=True)
