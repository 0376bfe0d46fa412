"""From a symbol to its doc: gather the request, generate, render and place."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from docshift.analysis.words import stems
from docshift.comments.doc import Doc
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.render import render
from docshift.errors import SourceError
from docshift.models.interface import CancelCheck, never_cancelled
from docshift.retrieval.retriever import Retriever
from docshift.retrieval.search import Query
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document
from docshift.workspace.index.example import Example
from docshift.writer.docs.compose import EXAMPLES
from docshift.writer.docs.outline import Outliner
from docshift.writer.docs.revision import Reviser
from docshift.writer.drafts import DocDraft, RevisedDoc
from docshift.writer.edits import place
from docshift.writer.generator import DocRequest, Generated, Generator, only


@dataclass
class DocWriter:
    document: Document
    generator: Generator
    retriever: Retriever
    check: CancelCheck = never_cancelled

    def draft(self, symbol: Symbol, unlike: Sequence[str] = ()) -> DocDraft:
        """Write a whole doc, with a summary other than those in `unlike`."""
        return only(self.draft_all([symbol], unlike))

    def draft_all(
        self, symbols: Sequence[Symbol], unlike: Sequence[str] = ()
    ) -> Iterator[DocDraft | SourceError]:
        """Yield each symbol's doc, or the reason why it gets none, in order."""
        requests, preparing = [], []
        for symbol in symbols:
            self.check()
            started = time.perf_counter()
            if not _obstacle(symbol):
                convention = self.document.convention(symbol)
                outline = Outliner(self.document, symbol, convention).outline()
                requests.append(self._request(symbol, convention, outline, unlike))
                preparing.append(time.perf_counter() - started)
        results = zip(requests, preparing, self.generator.docs(requests, self.check), strict=True)
        for symbol in symbols:
            if obstacle := _obstacle(symbol):
                yield SourceError(obstacle)
                continue
            started = time.perf_counter()
            request, seconds, result = next(results)
            if isinstance(result, SourceError):
                yield result
            else:
                yield self._placed(request, result, seconds + time.perf_counter() - started)

    def rewrite(self, symbol: Symbol) -> DocDraft | RevisedDoc:
        """Reword Docshift's own doc whole. In a person's, replace the summary and empty entries."""
        if symbol.doc_use == "grammar":
            raise SourceError(_obstacle(symbol))
        started, reviser = time.perf_counter(), self.reviser(symbol)
        unlike = [reviser.doc.summary]
        if symbol.doc and self.document.is_docshifts(symbol):
            new = self.draft(symbol, unlike)
            return replace(new, edit=replace(new.edit, dropped=(symbol.doc.text,)))
        result = self._generate(symbol, reviser.usual, Doc())
        if stems(result.content.summary) == stems(reviser.doc.summary):
            result = self._generate(symbol, reviser.usual, Doc(), unlike)
        reviser.improve(result.content.summary)
        edit = reviser.edit
        return RevisedDoc(edit.content, edit, result.examples, time.perf_counter() - started)

    def reviser(self, symbol: Symbol) -> Reviser:
        """Open a doc for editing. The generator is asked only if a new entry needs a text."""

        def describe(entries: Doc, convention: Convention) -> Doc:
            return self._generate(symbol, convention, entries).content

        return Reviser(self.document, symbol, describe)

    def examples(self, symbol: Symbol) -> list[Example]:
        return self._retrieve(Query.at(self.document, symbol))

    def _retrieve(self, query: Query) -> list[Example]:
        return self.retriever.retrieve(self.document.workspace, query, EXAMPLES, self.check)

    def _generate(
        self, symbol: Symbol, convention: Convention, outline: Doc, unlike: Sequence[str] = ()
    ) -> Generated[Doc]:
        request = self._request(symbol, convention, outline, unlike)
        return only(self.generator.docs([request], self.check))

    def _request(
        self, symbol: Symbol, convention: Convention, outline: Doc, unlike: Sequence[str]
    ) -> DocRequest:
        query, source = Query.at(self.document, symbol), self.document.parsed.text
        return DocRequest(query, source, convention, self._retrieve(query), outline, unlike)

    def _placed(self, request: DocRequest, result: Generated[Doc], seconds: float) -> DocDraft:
        symbol, convention, doc = request.query.symbol, request.convention, result.content
        text = render(doc, convention, symbol.placement.indent, self.document.encoding)
        edit = place(self.document.parsed, symbol, text, convention.gap)
        return DocDraft(text, edit, result.examples, seconds, doc, convention.gap)


def _obstacle(symbol: Symbol) -> str:
    """Say why a symbol can get no doc, if it cannot."""
    if symbol.doc_use == "grammar":
        return "PLY reads its docstring as a rule"
    return "it has a syntax error" if symbol.broken else symbol.placement.obstacle
