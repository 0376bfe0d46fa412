"""Retrieve examples for the chosen model, with the encoder's help where vectors exist."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from docshift.errors import Cancelled, ModelError
from docshift.models import download
from docshift.models.choice import ModelChoice
from docshift.models.interface import CancelCheck, never_cancelled
from docshift.models.process.client import Encoder
from docshift.retrieval.search import Query
from docshift.retrieval.sources import Sources
from docshift.workspace.index.example import Example
from docshift.workspace.index.index_records import CODE_BYTES
from docshift.workspace.index.store import Progress
from docshift.workspace.workspace import Workspace


class Retriever:
    def __init__(self, choice: ModelChoice, warn: Callable[[str], None]) -> None:
        self.local = not choice.endpoint
        self._encoder = Encoder(choice)
        self._warn = warn
        self._sources: dict[Path, Sources] = {}

    def retrieve(
        self, workspace: Workspace, query: Query, count: int, check: CancelCheck = never_cancelled
    ) -> list[Example]:
        def embed() -> bytes | None:
            try:  # Retrieval can do without, so the encoder is not downloaded for it.
                self._encoder.download(download.never_download)
            except (Cancelled, ModelError):
                return None
            with suppress(ModelError):
                return self._encoder.embed([query.code[:CODE_BYTES]], check)[0]
            return None

        sources = self._sources.get(workspace.root)
        if sources is None or sources.workspace is not workspace:
            sources = self._sources[workspace.root] = Sources(workspace, self._warn)
        return [hit.example for hit in sources.hits(query, count, embed, self.local)]

    def build_vectors(
        self,
        workspace: Workspace,
        progress: Progress = download.no_progress,
        downloading: download.Progress = download.no_progress,
        check: CancelCheck = never_cancelled,
    ) -> None:
        """Embed the examples that lack a vector, giving way to any doc that is asked for."""
        if workspace.vectors.missing():
            self._encoder.download(downloading)
            embed = partial(self._encoder.embed, check=check, background=True)
            workspace.vectors.build(embed, progress)
