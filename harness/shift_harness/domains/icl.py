"""The paper's methods that need no training: an instruction, or demonstrations in the prompt."""

from collections.abc import Iterator, Sequence
from itertools import chain

from shift_harness.corpus.record import Record
from shift_harness.domains.cell import Answer, Work
from shift_harness.domains.prompts import wording
from shift_harness.domains.retrievers import nearest

_BATCH = 8  # samples in one request, which share the demonstrations as a prefix


def instruction(work: Work) -> Iterator[Answer]:
    """A cell's `order` chooses the wording."""
    for language in dict.fromkeys(record.language for record in work.cell.split.test):
        opening = wording(work.cell.task, work.cell.order, language)
        for batch in _batches([r for r in work.cell.split.test if r.language == language]):
            yield from _answers(work, batch, [], f"{opening}\n\n")


def random_demonstrations(work: Work) -> Iterator[Answer]:
    return _drawn_from(work, work.training, work.shared.protocol.demonstrations)


def domain_demonstrations(work: Work) -> Iterator[Answer]:
    return _drawn_from(work, work.cell.split.train, work.shared.protocol.demonstrations)


def retrieved_from_domain(work: Work) -> Iterator[Answer]:
    return _retrieved(work, work.cell.split.train, work.shared.protocol.demonstrations)


def retrieved_from_training(count: int, work: Work) -> Iterator[Answer]:
    return _retrieved(work, work.training, count)


def shared_pool(count: int, work: Work) -> Iterator[Answer]:
    """Draw from all that was retrieved for the domain, tested or not, rather than for the query."""
    found = nearest(work.task, work.model, work.cell.split.queries, work.training, count)
    return _drawn_from(work, list(dict.fromkeys(chain(*found))), count)


def _drawn_from(work: Work, pool: Sequence[Record], count: int) -> Iterator[Answer]:
    shown = work.rng("draw").sample(pool, min(count, len(pool)))
    for batch in _batches(work.cell.split.test):
        yield from _answers(work, batch, shown)


def _batches(records: list[Record]) -> list[list[Record]]:
    """Include finished samples: a batch's makeup affects rounding, and so a resumed run's text."""
    return [records[n : n + _BATCH] for n in range(0, len(records), _BATCH)]


def _retrieved(work: Work, pool: Sequence[Record], count: int) -> Iterator[Answer]:
    queries = work.cell.pending
    found = nearest(work.task, work.model, queries, pool, count)
    for record, closest in zip(queries, found, strict=True):
        yield from _answers(work, [record], closest[::-1])


def _answers(
    work: Work, records: Sequence[Record], shown: list[Record], opening: str = ""
) -> Iterator[Answer]:
    if work.shared.protocol.orders > 1:
        shown = work.rng("order", work.cell.order).sample(shown, len(shown))
    prefix = opening + "".join(map(work.task.demonstration, shown))
    slots = list(map(work.task.slot, records))
    examples = [(record.name, record.summary) for record in shown]
    for record, slot, text in zip(records, slots, work.model.fill(prefix, slots), strict=True):
        yield Answer(record, work.task.read(text), [prefix + slot.cue], examples)
