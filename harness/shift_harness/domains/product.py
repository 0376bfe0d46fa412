"""The methods that have the rest of the repository: the product, and its retrieval alone."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from docshift.errors import SourceError
from docshift.workspace.example import Example
from docshift.writer.pipeline import Writer
from shift_harness.corpus.record import Record
from shift_harness.corpus.snippet import split_code
from shift_harness.domains.cell import Answer, Work
from shift_harness.domains.prompts import Generate, parts_of
from shift_harness.domains.trials import Trial, hiding, open_tree
from shift_harness.domains.truth import facts


def docshift(work: Work, rate: float = 0) -> Iterator[Answer]:
    def attempt(writer: Writer, trial: Trial, record: Record) -> Answer:
        if isinstance(work.task, Generate):
            draft = writer.implement(trial.document, trial.symbol)
            margin = trial.document.parsed.lines.indent(trial.symbol.start)
            lines = (draft.edit.lead + draft.text).split("\n")
            body = "\n".join(line.rstrip().removeprefix(margin) for line in lines)
            output = work.task.scored(replace(parts_of(record), body=body))
            return Answer(record, output, [], _named(draft.examples), {"written": draft.text})
        draft = writer.draft(trial.document, trial.symbol)
        details: dict[str, Any] = {"written": draft.text}
        if not rate:
            related = writer.examples_for_doc(trial.document, trial.symbol)
            details["facts"] = facts(trial, draft, related)
        output = draft.doc.summary if draft.doc else ""
        return Answer(record, output, [], _named(draft.examples), details)

    return _trials(work, attempt, rate)


def copy_nearest(work: Work) -> Iterator[Answer]:
    """Give the summary or the body of the example that the product ranks first."""

    def attempt(writer: Writer, trial: Trial, record: Record) -> Answer:
        if not isinstance(work.task, Generate):
            closest = writer.examples_for_doc(trial.document, trial.symbol)[0]
            return Answer(record, closest.doc.summary, [], _named([closest]))
        for example in writer.examples_for_body(trial.document, trial.symbol):
            if parts := split_code(example.code, record.language):
                return Answer(record, work.task.scored(parts), [], _named([example]))
        raise SourceError("no example has a body")

    return _trials(work, attempt)


def _trials(
    work: Work, attempt: Callable[[Writer, Trial, Record], Answer], rate: float = 0
) -> Iterator[Answer]:
    """What the product declines counts as an empty output."""
    model = work.model
    writer = Writer(model.choice, model)
    for record in work.cell.pending:
        workspace = open_tree(record.repo, work.shared.trees[record.domain("repo")])
        model.prompts.clear()
        try:
            with hiding(workspace, record, work.cell.task, rate) as trial:
                answer = attempt(writer, trial, record)
        except SourceError as error:
            answer = Answer(record, "", [], [], {"declined": str(error)})
        yield replace(answer, prompts=list(model.prompts))


def _named(examples: list[Example]) -> list[tuple[str, str]]:
    return [(example.qualified_name, example.doc.summary) for example in examples]
