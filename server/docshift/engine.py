"""Put the parts together. The command line, the language server and the harness all start here."""

import logging
import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from docshift.adapters.selection import closest
from docshift.adapters.store import Adapter
from docshift.models.choice import ModelChoice
from docshift.models.download import Progress, never_download, no_progress
from docshift.models.interface import CancelCheck, Model, Slot, never_cancelled
from docshift.models.process.client import LocalModel, Note, connect, print_note
from docshift.retrieval.retriever import Retriever
from docshift.syntax.symbols import Symbol
from docshift.threads import Workers, in_daemon
from docshift.workspace.discovery.domain import Domain, detect_domain
from docshift.workspace.document import Document
from docshift.workspace.workspace import Workspace
from docshift.writer.bodies.writer import BodyWriter
from docshift.writer.docs.prompt import primer
from docshift.writer.docs.writer import DocWriter
from docshift.writer.edits import verify
from docshift.writer.slot_generator import SlotGenerator


class Engine:
    def __init__(
        self,
        choice: ModelChoice,
        model: Model | None = None,
        warn: Callable[[str], None] = logging.warning,
        note: Note = print_note,
    ) -> None:
        self.choice = choice
        self._warn = cache(warn)  # once for each message
        self._note = note
        self.retriever = Retriever(choice, self._warn)
        self._model = model
        self._connecting = threading.Lock()
        self._warming = threading.Lock()  # Only the first warm-up gets it.

    def docs(
        self,
        document: Document,
        check: CancelCheck = never_cancelled,
        progress: Progress = no_progress,
        on_summary: Callable[[str], None] | None = None,
        workers: Workers | None = None,
    ) -> DocWriter:
        """Give a writer that connects to the model only when it first needs it."""
        model = _OnDemand(partial(self._model_for, document, progress))
        generator = SlotGenerator(model, workers)
        return DocWriter(document, generator, self.retriever, check, on_summary)

    def workers(
        self, check: CancelCheck = never_cancelled, progress: Progress = no_progress
    ) -> Workers:
        """Give a thread for each doc that the model can write at once."""
        model = self.connect(progress)
        return Workers(model.lanes(check) if isinstance(model, LocalModel) else 1)

    def bodies(self, document: Document, check: CancelCheck = never_cancelled) -> BodyWriter:
        model = _OnDemand(partial(self._model_for, document, no_progress))
        return BodyWriter(document, SlotGenerator(model), self.retriever, check)

    def connect(self, progress: Progress = no_progress) -> Model:
        """Give the model, downloading it if this is its first use."""
        with self._connecting:
            self._model = self._model or connect(self.choice, progress, self._note)
            return self._model

    def adapter(self, workspace: Workspace, path: Path) -> Adapter | None:
        return closest(workspace.domain, path, self.choice, self._warn)

    def prefetch(self, document: Document, symbol: Symbol, check: CancelCheck) -> None:
        """Cache the model's answers for a doc. This never downloads, nor uses an endpoint."""
        if not self.choice.endpoint:
            model = self._model_for(document, never_download)
            if isinstance(model, LocalModel):
                generator = SlotGenerator(model.in_background())
                draft = DocWriter(document, generator, self.retriever, check).draft(symbol)
                verify(document.parsed, draft.edit)

    def warm_up(self, root: Path, path: Path) -> None:
        """Have the model load and read the primer in the background, for a doc in this file.

        This never downloads, uses an endpoint or starts a long conversion. An error is dropped,
        because the request that needs the model will meet it again.
        """
        if not self.choice.endpoint and self._warming.acquire(blocking=False):
            in_daemon(partial(self._read_primer, root, path))

    def _read_primer(self, root: Path, path: Path) -> None:
        if isinstance(model := self.connect(never_download), LocalModel):
            self._adapted(model, detect_domain(root), path).warm_up(primer())

    def _model_for(self, document: Document, progress: Progress) -> Model:
        if isinstance(model := self.connect(progress), LocalModel):
            return self._adapted(model, document.workspace.domain, document.path)
        return model

    def _adapted(self, model: LocalModel, domain: Domain, path: Path) -> LocalModel:
        if adapter := closest(domain, path, self.choice, self._warn):
            adapter.touch()
            return model.adapted(adapter.folder)
        return model


class _OnDemand:
    def __init__(self, connect: Callable[[], Model]) -> None:
        self._connect = cache(connect)

    def fill(self, prefix: str, slots: Sequence[Slot], check: CancelCheck) -> list[str]:
        return self._connect().fill(prefix, slots, check)
