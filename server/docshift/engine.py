"""Put the parts together. The command line, the language server and the harness all start here."""

import json
import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from docshift.adapters.selection import closest
from docshift.adapters.store import Adapter
from docshift.errors import Cancelled
from docshift.models.choice import ModelChoice
from docshift.models.download import Progress, never_download, no_progress
from docshift.models.interface import CancelCheck, Model, Slot, never_cancelled
from docshift.models.process.address import process_file
from docshift.models.process.client import LocalModel, Note, connect, print_note
from docshift.retrieval.retriever import Retriever
from docshift.syntax.symbols import Symbol
from docshift.threads import in_daemon
from docshift.workspace.discovery.domain import Domain, detect_domain
from docshift.workspace.document import Document
from docshift.workspace.workspace import Workspace
from docshift.writer.bodies.writer import BodyWriter
from docshift.writer.docs.prompt import primer
from docshift.writer.docs.writer import DocWriter
from docshift.writer.edits import verify
from docshift.writer.slot_generator import SlotGenerator

_LARGE_WEIGHTS = 10**9  # bytes. Smaller models are converted in seconds.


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
        self._in_use = False

    def docs(
        self,
        document: Document,
        check: CancelCheck = never_cancelled,
        progress: Progress = no_progress,
        on_summary: Callable[[str], None] | None = None,
    ) -> DocWriter:
        """Give a writer that connects to the model only when it first needs it."""
        model = _OnDemand(partial(self._model_for, document, progress))
        return DocWriter(document, SlotGenerator(model), self.retriever, check, on_summary)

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
        def check() -> None:
            if self._in_use:  # The primer alone would now evict the rest of a real prompt.
                raise Cancelled

        if self._in_use or _is_process_running():
            return
        model = self.connect(never_download)
        if isinstance(model, LocalModel) and not _needs_long_conversion(model):
            adapted = self._adapted(model, detect_domain(root), path)
            check()
            adapted.in_background().fill(primer(), [Slot("", 1)], check)

    def _model_for(self, document: Document, progress: Progress) -> Model:
        model, self._in_use = self.connect(progress), True
        if isinstance(model, LocalModel):
            return self._adapted(model, document.workspace.domain, document.path)
        return model

    def _adapted(self, model: LocalModel, domain: Domain, path: Path) -> LocalModel:
        if adapter := closest(domain, path, self.choice, self._warn):
            adapter.touch()
            return model.adapted(adapter.folder)
        return model


def _is_process_running() -> bool:
    import psutil

    with suppress(OSError, ValueError, KeyError, TypeError):
        return psutil.pid_exists(json.loads(process_file("json").read_bytes())["pid"])
    return False


def _needs_long_conversion(model: LocalModel) -> bool:
    def is_unconverted() -> bool:
        from docshift.models.runtimes.onnx.decoder import is_converted
        from docshift.models.runtimes.weights import is_plain_llama

        return is_plain_llama(folder) and not is_converted(folder)

    folder = Path(model.identity["folder"])
    is_int8 = (model.identity["device"], model.identity["runtime"]) == ("cpu", "auto")
    size = sum(file.stat().st_size for file in folder.glob("*.safetensors"))
    # Python waits for a pool's thread on exit. Ending a thread that is importing a C++ module can
    # abort the program.
    with ThreadPoolExecutor(1) as pool:
        return is_int8 and size > _LARGE_WEIGHTS and pool.submit(is_unconverted).result()


class _OnDemand:
    def __init__(self, connect: Callable[[], Model]) -> None:
        self._connect = cache(connect)

    def fill(self, prefix: str, slots: Sequence[Slot], check: CancelCheck) -> list[str]:
        return self._connect().fill(prefix, slots, check)
