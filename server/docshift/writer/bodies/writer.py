"""From a documented stub to its body."""

import time
from dataclasses import dataclass

from docshift.analysis.names import Names
from docshift.models.interface import CancelCheck, never_cancelled
from docshift.retrieval.retriever import Retriever
from docshift.retrieval.search import Query
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document
from docshift.workspace.index.example import Example
from docshift.writer.bodies.checks import BodyChecker, place_body, require_stub
from docshift.writer.bodies.prompt import BodyPrompt
from docshift.writer.drafts import BodyDraft
from docshift.writer.generator import BodyRequest, Generator, only


@dataclass
class BodyWriter:
    document: Document
    generator: Generator
    retriever: Retriever
    check: CancelCheck = never_cancelled

    def draft(self, symbol: Symbol) -> BodyDraft:
        started, checker = time.perf_counter(), BodyChecker(self.document, symbol)
        prompt = self._prompt(symbol)
        request = BodyRequest(prompt, self._retrieve(symbol, prompt.header), checker.verify)
        result = only(self.generator.bodies([request], self.check))
        edit = place_body(self.document.parsed, symbol, result.content)
        return BodyDraft(result.content, edit, result.examples, time.perf_counter() - started)

    def examples(self, symbol: Symbol) -> list[Example]:
        return self._retrieve(symbol, self._prompt(symbol).header)

    def _retrieve(self, symbol: Symbol, header: str) -> list[Example]:
        document = self.document
        query = Query(document.relative_path, symbol, header, document.parsed.language.family)
        return self.retriever.retrieve(document.workspace, query, 1, self.check)

    def _prompt(self, symbol: Symbol) -> BodyPrompt:
        parsed = self.document.parsed
        stub = require_stub(parsed, symbol)
        return BodyPrompt(parsed, self.document.relative_path, symbol, stub, Names(parsed).imports)
