"""The one way from a symbol to its doc, or from its doc to its body."""

import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc
from docshift.comments.render import render
from docshift.errors import Cancelled, ModelError, SourceError
from docshift.models import download
from docshift.models.adapters import Adapter
from docshift.models.choice import ModelChoice
from docshift.models.client import Encoder, LocalModel, connect
from docshift.models.interface import Check, Model, Slot
from docshift.syntax.names import Names
from docshift.syntax.symbols import Symbol
from docshift.workspace.example import Example
from docshift.workspace.index import Progress
from docshift.workspace.retrieve import Query
from docshift.workspace.rows import CODE_BYTES
from docshift.workspace.workspace import Workspace
from docshift.writer.adapters import closest
from docshift.writer.body_prompt import BodyPrompt
from docshift.writer.checks import stems
from docshift.writer.compose import EXAMPLES, Composer
from docshift.writer.document import Document
from docshift.writer.edits import Edit, place, verify
from docshift.writer.fixes import Fix
from docshift.writer.implement import Implementer, place_body, require_stub
from docshift.writer.revise import Reviser


@dataclass(frozen=True)
class Draft:
    text: str  # the rendered doc or the body, with plain line ends
    edit: Edit
    examples: list[Example]
    seconds: float
    doc: Doc | None = None
    gap: bool = False  # whether a blank line follows the doc
    refused: Mapping[Fix, SourceError | ModelError] = field(default_factory=dict)


@dataclass
class _OnDemand:
    connect: Callable[[], Model]

    def fill(self, prefix: str, slots: Sequence[Slot], check: Check) -> list[str]:
        return self.connect().fill(prefix, slots, check)


def _unseen(*_: object) -> None:
    pass


class Writer:
    def __init__(
        self,
        choice: ModelChoice,
        model: Model | None = None,
        warn: Callable[[str], None] = logging.warning,
    ) -> None:
        self.choice = choice
        self._warn = cache(warn)  # once for each message
        self._model = model
        self._encoder = Encoder(choice)
        self._connecting = threading.Lock()

    def prepare(self, progress: download.Progress = _unseen) -> Model:
        """Give the model, downloading it if this is its first use."""
        with self._connecting:
            self._model = self._model or connect(self.choice, progress)
            return self._model

    def use(self, model: Model) -> None:
        self._model = model

    def adapter(self, workspace: Workspace, path: Path) -> Adapter | None:
        return closest(workspace, path, self.choice, self._warn)

    def _model_for(self, document: Document, progress: download.Progress = _unseen) -> Model:
        model = self.prepare(progress)
        if isinstance(model, LocalModel) and (
            adapter := self.adapter(document.workspace, document.path)
        ):
            adapter.touch()
            return model.adapted(adapter.folder)
        return model

    def draft(
        self,
        document: Document,
        symbol: Symbol,
        check: Check = lambda: None,
        unlike: Sequence[str] = (),
    ) -> Draft:
        """Write a whole doc, with a summary other than those in `unlike`."""
        if symbol.broken:
            raise SourceError("it has a syntax error")
        _refuse_grammar(symbol)
        model, started = self._model_for(document), time.perf_counter()
        convention = document.convention(symbol)
        empty = document.outliner(symbol, convention).outline()
        composer = self._composer(model, document, symbol, convention, check)
        doc, examples = composer.compose(empty, unlike)
        text = render(doc, convention, symbol.placement.indent, document.encoding)
        edit = place(document.parsed, symbol, text, convention.gap)
        return Draft(text, edit, examples, time.perf_counter() - started, doc, convention.gap)

    def mend(
        self,
        document: Document,
        symbol: Symbol,
        fixes: Sequence[Fix],
        progress: download.Progress = _unseen,
        check: Check = lambda: None,
    ) -> Draft:
        """Make the fixes that can be made. The model is reached only for a new entry's prose."""
        started = time.perf_counter()
        reviser = self._reviser(
            _OnDemand(lambda: self._model_for(document, progress)), document, symbol, check
        )
        reviser.fix(fixes)
        edit, seconds = reviser.edit, time.perf_counter() - started
        return Draft(edit.content, edit, [], seconds, refused=reviser.refused)

    def rewrite(self, document: Document, symbol: Symbol, check: Check = lambda: None) -> Draft:
        """Word Docshift's own doc anew. Of a person's, keep all but the summary and empty words."""
        _refuse_grammar(symbol)
        model, started = self._model_for(document), time.perf_counter()
        reviser = self._reviser(model, document, symbol, check)
        unlike = [reviser.doc.summary]
        if document.is_docshifts(symbol):
            new = self.draft(document, symbol, check, unlike)
            old = (symbol.doc.text,) if symbol.doc else ()
            return replace(new, edit=replace(new.edit, dropped=old))
        composer = self._composer(model, document, symbol, reviser.usual, check)
        doc, examples = composer.compose(Doc())
        if stems(doc.summary) == stems(reviser.doc.summary):
            doc, examples = composer.compose(Doc(), unlike)
        reviser.improve(doc.summary)
        return Draft(reviser.edit.content, reviser.edit, examples, time.perf_counter() - started)

    def _composer(
        self, model: Model, document: Document, symbol: Symbol, convention: Convention, check: Check
    ) -> Composer:
        related, source = self.examples_for_doc(document, symbol, check), document.parsed.text
        return Composer(model, document.query(symbol), source, convention, related, check)

    def _reviser(self, model: Model, document: Document, symbol: Symbol, check: Check) -> Reviser:
        def describe(entries: Doc, convention: Convention) -> Doc:
            return self._composer(model, document, symbol, convention, check).compose(entries)[0]

        return Reviser(document, symbol, describe)

    def rehearse(self, document: Document, symbol: Symbol, check: Check) -> None:
        """Have the slow parts of a doc ready. This never downloads, nor sends code anywhere."""
        habits, language = document.workspace.habits, document.parsed.language
        kind = habits(language).kind(document.relative_path, symbol)
        if kind in document.workspace.kinds(language) and not self.choice.endpoint:
            model = self.prepare(download.never_download)
            if isinstance(model, LocalModel):
                understudy = copy(self)
                understudy._model = model.understudy()
                verify(document.parsed, understudy.draft(document, symbol, check).edit)

    def implement(self, document: Document, symbol: Symbol, check: Check = lambda: None) -> Draft:
        prompt = _body_prompt(document, symbol)
        model, started = self._model_for(document), time.perf_counter()
        candidates = self.examples_for_body(document, symbol, check)
        body, examples = Implementer(document, symbol, prompt).write(model, candidates, check)
        edit = place_body(document.parsed, symbol, body)
        return Draft(body, edit, examples, time.perf_counter() - started)

    def examples_for_doc(
        self, document: Document, symbol: Symbol, check: Check = lambda: None
    ) -> list[Example]:
        return self.retrieve(
            document.workspace,
            document.query(symbol),
            EXAMPLES,
            check,
        )

    def examples_for_body(
        self, document: Document, symbol: Symbol, check: Check = lambda: None
    ) -> list[Example]:
        header, family = _body_prompt(document, symbol).header, document.parsed.language.family
        query = Query(document.relative_path, symbol, header, family)
        return self.retrieve(document.workspace, query, 1, check)

    def retrieve(
        self, workspace: Workspace, query: Query, count: int, check: Check = lambda: None
    ) -> list[Example]:
        def embed() -> bytes | None:
            try:  # Retrieval can do without, so the encoder is not fetched for it.
                self._encoder.download(download.never_download)
            except (Cancelled, ModelError):
                return None
            with suppress(ModelError):
                return self._encoder.embed([query.code[:CODE_BYTES]], check)[0]
            return None

        hits = workspace.hits(query, count, embed, not self.choice.endpoint)
        return [hit.example for hit in hits]

    def build_vectors(
        self,
        workspace: Workspace,
        progress: Progress = _unseen,
        downloading: download.Progress = _unseen,
        check: Check = lambda: None,
    ) -> None:
        """Embed the examples that lack a vector, giving way to any doc that is asked for."""
        if workspace.vectors.missing():
            self._encoder.download(downloading)
            embed = partial(self._encoder.embed, check=check, background=True)
            workspace.vectors.build(embed, progress)


def _refuse_grammar(symbol: Symbol) -> None:
    if symbol.doc_use == "grammar":
        raise SourceError("PLY reads its docstring as a rule")


def _body_prompt(document: Document, symbol: Symbol) -> BodyPrompt:
    parsed = document.parsed
    stub = require_stub(parsed, symbol)
    return BodyPrompt(parsed, document.relative_path, symbol, stub, Names(parsed).imports)
