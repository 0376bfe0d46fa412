"""The methods that have the rest of the repository: the product, and its retrieval alone."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from docshift.engine import Engine
from docshift.errors import SourceError
from docshift.workspace.index.example import Example
from shift_harness.corpus.record import Record
from shift_harness.corpus.snippet import split_code
from shift_harness.domains.cell import Answer, Work
from shift_harness.domains.masking import MaskedSample, masking, open_tree
from shift_harness.domains.prompts import Generate, parts_of
from shift_harness.domains.truth import facts


def docshift(work: Work, rate: float = 0) -> Iterator[Answer]:
    def attempt(engine: Engine, masked: MaskedSample, record: Record) -> Answer:
        if isinstance(work.task, Generate):
            written = engine.bodies(masked.document).draft(masked.symbol)
            margin = masked.document.parsed.lines.indent(masked.symbol.start)
            lines = (written.edit.lead + written.text).split("\n")
            body = "\n".join(line.rstrip().removeprefix(margin) for line in lines)
            output = work.task.scored(replace(parts_of(record), body=body))
            return Answer(record, output, [], _named(written.examples), {"written": written.text})
        draft = engine.docs(masked.document).draft(masked.symbol)
        details: dict[str, Any] = {"written": draft.text}
        if not rate:
            related = engine.docs(masked.document).examples(masked.symbol)
            details["facts"] = facts(masked, draft, related)
        return Answer(record, draft.doc.summary, [], _named(draft.examples), details)

    return _answer_masked(work, attempt, rate)


def copy_nearest(work: Work) -> Iterator[Answer]:
    """Give the summary or the body of the example that the product ranks first."""

    def attempt(engine: Engine, masked: MaskedSample, record: Record) -> Answer:
        if not isinstance(work.task, Generate):
            closest = engine.docs(masked.document).examples(masked.symbol)[0]
            return Answer(record, closest.doc.summary, [], _named([closest]))
        for example in engine.bodies(masked.document).examples(masked.symbol):
            if parts := split_code(example.code, record.language):
                return Answer(record, work.task.scored(parts), [], _named([example]))
        raise SourceError("no example has a body")

    return _answer_masked(work, attempt)


def _answer_masked(
    work: Work, attempt: Callable[[Engine, MaskedSample, Record], Answer], rate: float = 0
) -> Iterator[Answer]:
    """What the product declines counts as an empty output."""
    model = work.model
    engine = Engine(model.choice, model)
    for record in work.cell.pending:
        workspace = open_tree(record.repo, work.shared.trees[record.domain("repo")])
        model.prompts.clear()
        try:
            with masking(workspace, record, work.cell.task, rate) as masked:
                answer = attempt(engine, masked, record)
        except SourceError as error:
            answer = Answer(record, "", [], [], {"declined": str(error)})
        yield replace(answer, prompts=list(model.prompts))


def _named(examples: list[Example]) -> list[tuple[str, str]]:
    return [(example.qualified_name, example.doc.summary) for example in examples]
