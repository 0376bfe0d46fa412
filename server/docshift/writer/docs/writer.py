"""From a symbol to its doc: gather the request, generate, render and place."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from docshift.analysis.function_facts import facts_of
from docshift.analysis.words import stems
from docshift.comments.doc import Doc
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.render import render
from docshift.errors import SourceError
from docshift.models.interface import CancelCheck, never_cancelled
from docshift.retrieval.retriever import Retriever
from docshift.retrieval.search import Query
from docshift.syntax.symbols import Symbol
from docshift.verify.subject import Subject
from docshift.workspace.document import Document
from docshift.workspace.index.example import Example
from docshift.writer.docs.outline import Outliner
from docshift.writer.docs.revision import Reviser
from docshift.writer.docs.rewording import says_less
from docshift.writer.drafts import DocDraft, RevisedDoc
from docshift.writer.edits import place
from docshift.writer.generator import DocRequest, Generated, Generator, only

CANDIDATES = 4  # Retrieval looks further afield until it has this many examples.


@dataclass
class DocWriter:
    document: Document
    generator: Generator
    retriever: Retriever
    check: CancelCheck = never_cancelled
    on_summary: Callable[[str], None] | None = None  # is given each whole doc's summary early

    def draft(self, symbol: Symbol, unlike: Sequence[str] = ()) -> DocDraft:
        """Write a whole doc, with a summary other than those in `unlike`."""
        return only(self.draft_all([symbol], unlike))

    def draft_all(
        self, symbols: Sequence[Symbol], unlike: Sequence[str] = ()
    ) -> Iterator[DocDraft | SourceError]:
        """Hand the symbols to the generator. Give each one's doc, or why it gets none, in order."""
        requests, preparing = [], []
        for symbol in symbols:
            self.check()
            started = time.perf_counter()
            if not _obstacle(symbol):
                convention = self.document.convention(symbol)
                outline = Outliner(self.document, symbol, convention).outline()
                request = self._request(symbol, convention, outline, unlike)
                requests.append(replace(request, on_summary=self.on_summary))
                preparing.append(time.perf_counter() - started)
        results = zip(requests, preparing, self.generator.docs(requests, self.check), strict=True)
        return self._drafts(symbols, results)

    def _drafts(
        self,
        symbols: Sequence[Symbol],
        results: Iterator[tuple[DocRequest, float, Generated[Doc] | SourceError]],
    ) -> Iterator[DocDraft | SourceError]:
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
        """Reword Docshift's own doc whole. In a person's, replace the summary and empty entries.

        A person's summary stays unless the new one says all that it did.
        """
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
        summary = result.content.summary
        reviser.improve("" if says_less(summary, reviser.doc.summary, symbol.name) else summary)
        edit = reviser.edit
        if symbol.doc and edit.content == symbol.doc.text:
            raise SourceError("its summary says more than the model's, and no entry is lacking")
        return RevisedDoc(edit.content, edit, result.examples, time.perf_counter() - started)

    def reviser(self, symbol: Symbol) -> Reviser:
        """Open a doc for editing. The generator is asked only if a new entry needs a text."""

        def describe(entries: Doc, convention: Convention) -> Doc:
            return self._generate(symbol, convention, entries).content

        return Reviser(self.document, symbol, describe)

    def examples(self, symbol: Symbol) -> list[Example]:
        query = Query.at(self.document, symbol)
        return self.retriever.retrieve(self.document.workspace, query, CANDIDATES, self.check)

    def _generate(
        self, symbol: Symbol, convention: Convention, outline: Doc, unlike: Sequence[str] = ()
    ) -> Generated[Doc]:
        request = self._request(symbol, convention, outline, unlike)
        return only(self.generator.docs([request], self.check))

    def _request(
        self, symbol: Symbol, convention: Convention, outline: Doc, unlike: Sequence[str]
    ) -> DocRequest:
        return DocRequest(self._subject(symbol), convention, self.examples(symbol), outline, unlike)

    def _subject(self, symbol: Symbol) -> Subject:
        document, parsed = self.document, self.document.parsed
        facts = facts_of(parsed, symbol)
        evidence = document.evidence(symbol, facts, self.retriever.local)
        path = document.relative_path
        return Subject(symbol, parsed.language, path, parsed.text, facts, evidence)

    def _placed(self, request: DocRequest, result: Generated[Doc], seconds: float) -> DocDraft:
        symbol, convention, doc = request.subject.symbol, request.convention, result.content
        text = render(doc, convention, symbol.placement.indent, self.document.encoding)
        edit = place(self.document.parsed, symbol, text, convention.gap)
        return DocDraft(text, edit, result.examples, seconds, doc, convention.gap)


def _obstacle(symbol: Symbol) -> str:
    """Say why a symbol can get no doc, if it cannot."""
    if symbol.doc_use == "grammar":
        return "PLY reads its docstring as a rule"
    return "it has a syntax error" if symbol.broken else symbol.placement.obstacle
