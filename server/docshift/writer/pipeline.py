"""The one way from a symbol to its doc, or from its doc to its body."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from docshift.comments.doc import Doc
from docshift.comments.render import render
from docshift.errors import ModelError, SourceError
from docshift.models import download
from docshift.models.choice import ModelChoice
from docshift.models.client import Encoder, connect
from docshift.models.interface import Check, Model
from docshift.syntax.names import Names
from docshift.syntax.symbols import Symbol
from docshift.workspace.example import Example
from docshift.workspace.index import CODE_BYTES, Progress
from docshift.workspace.retrieve import Query
from docshift.workspace.workspace import Workspace
from docshift.writer.body_prompt import BodyPrompt
from docshift.writer.compose import EXAMPLES, Composer
from docshift.writer.document import Document
from docshift.writer.edits import Edit, place
from docshift.writer.implement import Implementer, place_body, require_stub
from docshift.writer.outline import Outliner

_MAX_CODE_BYTES = 20 * CODE_BYTES


@dataclass(frozen=True)
class Draft:
    text: str  # the rendered doc or the body, with plain line ends
    edit: Edit
    examples: list[Example]
    seconds: float
    doc: Doc | None = None
    gap: bool = False  # whether a blank line follows the doc


class Writer:
    def __init__(self, choice: ModelChoice, model: Model | None = None) -> None:
        self.choice = choice
        self._model = model
        self._encoder = Encoder(choice)
        self._connecting = threading.Lock()

    def prepare(self, progress: download.Progress = lambda *_: None) -> Model:
        """Give the model, downloading it if this is its first use."""
        with self._connecting:
            self._model = self._model or connect(self.choice, progress)
            return self._model

    def draft(self, document: Document, symbol: Symbol, check: Check = lambda: None) -> Draft:
        if symbol.broken:
            raise SourceError("it has a syntax error")
        model, started = self.prepare(), time.perf_counter()
        workspace, parsed, language = document.workspace, document.parsed, document.parsed.language
        code = parsed.code(symbol, _MAX_CODE_BYTES)
        query = Query(document.relative_path, symbol, code, language.family)
        convention = workspace.convention(document.path, language, symbol, document.votes)
        empty = Outliner(query, language, convention, workspace.habits(language)).outline()
        composer = Composer(model, query, parsed.text, convention, check)
        doc, examples = composer.compose(empty, self._retrieve(workspace, query, EXAMPLES, check))
        text = render(doc, convention, symbol.placement.indent, document.encoding)
        edit = place(parsed, symbol, text, convention.gap)
        return Draft(text, edit, examples, time.perf_counter() - started, doc, convention.gap)

    def implement(self, document: Document, symbol: Symbol, check: Check = lambda: None) -> Draft:
        parsed, path = document.parsed, document.relative_path
        stub = require_stub(parsed, symbol)
        model, started = self.prepare(), time.perf_counter()
        prompt = BodyPrompt(parsed, path, symbol, stub, Names(parsed).imports)
        query = Query(path, symbol, prompt.header, parsed.language.family)
        candidates = self._retrieve(document.workspace, query, 1, check)
        body, examples = Implementer(document, symbol, prompt).write(model, candidates, check)
        return Draft(
            body, place_body(parsed, symbol, body), examples, time.perf_counter() - started
        )

    def _retrieve(
        self, workspace: Workspace, query: Query, count: int, check: Check
    ) -> list[Example]:
        vectors = []
        if workspace.vectors.ready():
            with suppress(ModelError):  # Retrieval can do without.
                vectors = self._encoder.embed([query.code[:CODE_BYTES]], check, load=False)
        return workspace.examples(query, count, next(iter(vectors), None), not self.choice.endpoint)

    def build_vectors(
        self,
        workspace: Workspace,
        progress: Progress = lambda *_: None,
        downloading: download.Progress = lambda *_: None,
        check: Check = lambda: None,
    ) -> None:
        """Embed the examples that lack a vector, and leave the encoder ready for queries."""
        if workspace.index.count():
            self._encoder.download(downloading)
            self._encoder.embed([""], check)
            workspace.vectors.build(lambda texts: self._encoder.embed(texts, check), progress)
