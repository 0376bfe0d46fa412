"""Real packages with some docs removed, and what a peer is asked in order to write them."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from docshift.cache import digest
from docshift.comments.formats.render import render
from docshift.engine import Engine
from docshift.syntax.source import read_source
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document
from docshift.workspace.workspace import Workspace
from docshift.writer.docs.prompt import EXAMPLE_CHARACTERS, abridged, head
from shift_harness.corpus.files import write_files
from shift_harness.corpus.record import Corpus, Record
from shift_harness.corpus.trees import tree_of
from shift_harness.domains.masking import position_in, without_docs


@dataclass(frozen=True)
class Job:
    """One function to document."""

    path: Path
    line: int  # from 1
    prompt: str  # for a peer
    stop: str  # which ends a peer's doc
    usual: bool  # whether it is of a kind that the repository documents


def prepare(
    corpus: Corpus, repo: str, count: int, scattered: bool, folder: Path, engine: Engine
) -> list[Job]:
    """Copy a repository and remove `count` docs: random ones, or a run of neighbours."""
    root = folder / repo.partition("/")[2]
    write_files(root, tree_of(corpus, repo))
    order = (lambda r: digest(r.id)) if scattered else (lambda r: digest(r.path))
    by_file: dict[str, list[Record]] = defaultdict(list)
    for record in sorted(corpus.repos[repo], key=order)[:count]:
        by_file[record.path].append(record)
    numbers = {}
    for path, records in by_file.items():
        parsed = read_source(root / path).parsed
        numbers[path] = [position_in(parsed, record) for record in records]
        (root / path).write_bytes(without_docs(parsed, [parsed.symbols[n] for n in numbers[path]]))
    workspace, jobs = Workspace(root), []
    workspace.refresh()
    for path in by_file:
        document = Document(workspace, root / path, read_source(root / path).parsed)
        jobs += [_job(document, document.parsed.symbols[n], engine) for n in numbers[path]]
    return jobs


def _job(document: Document, symbol: Symbol, engine: Engine) -> Job:
    """Give a peer the product's four examples, cut as it cuts them, each with its doc rendered."""
    workspace, language = document.workspace, document.parsed.language
    convention = workspace.convention(document.path, language, symbol)
    opening, stop = ('"""', '"""') if language.name == "python" else ("/**", "*/")
    prompt = "".join(
        f"File: {example.path}\n{head(example.code, EXAMPLE_CHARACTERS)}\n"
        f"Doc of `{example.qualified_name}`:\n{render(example.doc, convention, '', 'utf-8')}\n\n"
        for example in reversed(engine.docs(document).examples(symbol)[:4])
    )
    prompt += f"File: {document.relative_path}\n{abridged(document.parsed.code(symbol))}\n"
    prompt += f"Doc of `{symbol.qualified_name}`:\n{opening}"
    kind = workspace.repo_stats(language).kind(document.relative_path, symbol)
    return Job(document.path, symbol.line, prompt, stop, kind in workspace.kinds(language))
