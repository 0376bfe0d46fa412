"""Write the doc of one symbol: facts, examples and convention, prose, then text."""

import threading
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from docshift.comments.doc import Doc
from docshift.comments.infer import Votes
from docshift.comments.render import render
from docshift.errors import SourceError
from docshift.models import download
from docshift.models.choice import ModelChoice
from docshift.models.client import Encoder, connect
from docshift.models.interface import Check, Model
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol
from docshift.workspace.example import Example
from docshift.workspace.index import CODE_BYTES, Progress
from docshift.workspace.retrieve import Query
from docshift.workspace.survey import survey
from docshift.workspace.workspace import Workspace
from docshift.writer.compose import EXAMPLES, Composer
from docshift.writer.edits import Edit, place
from docshift.writer.outline import Outliner

_MAX_CODE_BYTES = 20 * CODE_BYTES


@dataclass
class Document:
    """A text to document, saved or not, and where it belongs."""

    workspace: Workspace
    path: Path
    parsed: Parsed
    encoding: str = "utf-8"

    @cached_property
    def votes(self) -> Votes:
        return survey(self.parsed, self.workspace.ledger).votes


@dataclass(frozen=True)
class Draft:
    doc: Doc
    text: str  # rendered, with plain line ends
    gap: bool
    edit: Edit
    examples: list[Example]
    seconds: float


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
        workspace, parsed = document.workspace, document.parsed
        path, habits = workspace.relative(document.path), workspace.habits(parsed.language)
        query = Query(path, symbol, parsed.code(symbol, _MAX_CODE_BYTES), parsed.language.family)

        vectors = []
        if workspace.vectors.ready():
            vectors = self._encoder.embed([query.code[:CODE_BYTES]], check, load=False)
        local = not self.choice.endpoint
        candidates = workspace.examples(query, EXAMPLES, next(iter(vectors), None), local)
        convention = workspace.convention(document.path, parsed.language, symbol, document.votes)

        empty = Outliner(query, parsed.language, convention, habits).outline()
        composer = Composer(model, query, parsed.text, convention, check)
        doc, examples = composer.compose(empty, candidates)
        text = render(doc, convention, symbol.placement.indent, document.encoding)
        edit = place(parsed, symbol, text, convention.gap)
        return Draft(doc, text, convention.gap, edit, examples, time.perf_counter() - started)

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
