"""What a peer reads for a function: the product's own first prompt, and its evidence."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from docshift.analysis.evidence import Evidence
from docshift.comments.doc import Doc, Entry
from docshift.errors import SourceError
from docshift.models.interface import CancelCheck, Slot
from docshift.retrieval.retriever import Retriever
from docshift.syntax.source import read_source
from docshift.workspace.document import Document
from docshift.workspace.workspace import Workspace
from docshift.writer.docs.compose import compose
from docshift.writer.docs.prompt import answered, entry_slot, summary_slot
from docshift.writer.docs.writer import DocWriter
from docshift.writer.generator import BodyRequest, DocRequest, Generated
from shift_harness.bench.workload import Job


class Prompts:
    def __init__(self, jobs: Sequence[Job], retriever: Retriever) -> None:
        self.texts: dict[Job, str] = {}
        self.usual: set[Job] = set()  # of a kind that the repository documents
        for root in {job.root for job in jobs}:
            workspace = Workspace(root)
            workspace.refresh()
            for job in (job for job in jobs if job.root == root):
                document = Document(workspace, job.path, read_source(job.path).parsed)
                symbol, recorder = document.parsed.symbols[job.position], _Recorder()
                with suppress(SourceError):
                    DocWriter(document, recorder, retriever).draft(symbol)
                self.texts[job] = recorder.prompt + summary_slot(symbol).cue
                path, language = document.relative_path, document.parsed.language
                if workspace.usually_documents(path, language, symbol, named=False):
                    self.usual.add(job)


class _Recorder:
    """A generator, and its own model, that stops at the product's first prompt."""

    prompt = ""

    def docs(
        self, requests: Sequence[DocRequest], check: CancelCheck
    ) -> Iterator[Generated[Doc] | SourceError]:
        for request in requests:
            try:
                # With a summary to avoid, the model is asked even where the parent's would do.
                yield compose(self, replace(request, unlike=["-"]), check)
            except SourceError as error:
                self.prompt += _laid_out(request.subject.evidence)
                yield error

    def bodies(
        self, requests: Sequence[BodyRequest], check: CancelCheck
    ) -> Iterator[Generated[str] | SourceError]:
        raise NotImplementedError

    def fill(self, prefix: str, slots: Sequence[Slot], check: CancelCheck) -> list[str]:
        self.prompt = prefix
        raise SourceError("only the prompt was wanted")


def _laid_out(evidence: Evidence) -> str:
    """Give the texts that the product can copy into a doc, and that a peer has to read first."""
    lines = []
    if (parent := evidence.parent) and parent.doc:
        lines.append(f"What `{parent.qualified_name}` does: {parent.doc.summary}\n")
    for name, text in evidence.params.items():
        lines.append(answered(entry_slot("params", Entry(name=name)), text))
    if evidence.result:
        lines.append(answered(entry_slot("returns", Entry()), evidence.result))
    return "".join(lines)
