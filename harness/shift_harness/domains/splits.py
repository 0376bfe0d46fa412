"""Group records into domains, choose those to test, and split each one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest

from docshift.cache import digest
from shift_harness.corpus.record import GRANULARITIES, Record, grouped
from shift_harness.corpus.snippet import split_code
from shift_harness.domains.duplicates import Duplicates
from shift_harness.domains.protocol import Protocol
from shift_harness.inputs import DataError

SMALLEST_THRESHOLD = 3


@dataclass(frozen=True)
class Split:
    domain: str
    seed: int
    queries: list[Record]  # the whole test split
    dev: list[Record]
    train: list[Record]
    test: list[Record]  # the queries that this run answers


def unseen_domains(records: Sequence[Record], granularity: str) -> dict[str, list[Record]]:
    """Give the domains that have no sample in the training partition."""
    domains = grouped(records, granularity).items()
    return {name: each for name, each in domains if not any(record.train for record in each)}


def census(records: Sequence[Record], threshold: int) -> list[dict[str, str | int]]:
    """Count domains as the paper's table 1 does."""
    rows: list[dict[str, str | int]] = []
    for granularity in GRANULARITIES:
        training = grouped((record for record in records if record.train), granularity).values()
        unseen = unseen_domains(records, granularity).values()
        rows.append(
            {
                "granularity": granularity,
                "train": len(training),
                "train_large": sum(len(each) >= threshold for each in training),
                "test_large": sum(len(each) >= threshold for each in unseen),
            }
        )
    return rows


def split_corpus(records: Sequence[Record], protocol: Protocol) -> list[Split]:
    domains = _test_domains(records, protocol)
    # The product sees a whole repository, so a tested function must have no near-duplicate in it.
    orgs = grouped(records, "org")
    duplicates = {org: Duplicates(orgs[org]) for org in {each[0].org for each in domains.values()}}
    splits = []
    for seed in range(protocol.seeds):
        whole = [
            _split(name, seed, each, duplicates[each[0].org], protocol.threshold // 3)
            for name, each in domains.items()
        ]
        tested = set(_alternated(split.test for split in whole)[: protocol.samples or None])
        for split in whole:
            if test := [record for record in split.test if record in tested]:
                splits.append(replace(split, test=test))
    if not splits:
        raise DataError("no function can be tested: each is a near-duplicate, or does not parse")
    return splits


def training_pool(
    records: Sequence[Record], splits: Sequence[Split], protocol: Protocol
) -> list[Record]:
    """Give samples from outside every tested domain. Without a training partition, any will do."""
    domains = {split.domain for split in splits}
    outside = [record for record in records if record.domain(protocol.granularity) not in domains]
    candidates = [record for record in outside if record.train] or outside
    duplicates = Duplicates(chain.from_iterable(split.queries + split.dev for split in splits))
    usable = (r for r in _shuffled(candidates, 0) if not duplicates.of(r) and _is_usable(r))
    return list(islice(usable, protocol.training or None))


def _test_domains(records: Sequence[Record], protocol: Protocol) -> dict[str, list[Record]]:
    granularity, domains = protocol.granularity, unseen_domains(records, protocol.granularity)
    if protocol.repos != "all" and any(record.held_out for record in records):
        wanted = protocol.repos == "held-out"
        domains = {n: each for n, each in domains.items() if each[0].held_out == wanted}
    sizes = sorted(map(len, domains.values()), reverse=True)
    if not sizes:
        raise DataError(f"no {granularity} is outside the training partition")
    if sizes[0] < protocol.threshold:
        short = f"no {granularity} has {protocol.threshold} samples; the largest has {sizes[0]}"
        advice = f"`--threshold {sizes[0]}` would work"
        raise DataError(f"{short}: {advice if sizes[0] >= SMALLEST_THRESHOLD else 'too few'}")
    large = sorted(
        (n for n, each in domains.items() if len(each) >= protocol.threshold), key=digest
    )
    # Under a limit, every repository gets a domain before any gets a second.
    taken: Counter[str] = Counter()
    rank = {}
    for name in large:
        rank[name] = taken[repo := "/".join(name.split("/")[:2])]
        taken[repo] += 1
    return {n: domains[n] for n in sorted(large, key=rank.__getitem__)[: protocol.domains or None]}


def _split(name: str, seed: int, records: list[Record], duplicates: Duplicates, size: int) -> Split:
    test: list[Record] = []
    rest: list[Record] = []
    placed: set[str] = set()
    for record in _shuffled(records, seed):
        if len(test) == size and len(rest) >= 2 * size:
            break
        near = duplicates.of(record)
        if record.id in placed or any(r.id in placed for r in near) or not _is_usable(record):
            continue
        placed.add(record.id)
        (test if len(test) < size and not near else rest).append(record)
    train = rest[: min(size, (len(rest) + 1) // 2)]
    return Split(name, seed, test, rest[len(train) :][:size], train, test)


def _is_usable(record: Record) -> bool:
    return bool(record.summary.strip() and split_code(record.code, record.language))


def _shuffled(records: Iterable[Record], seed: int) -> list[Record]:
    """Order by content, so that neither the files' order nor the granularity matters."""
    return sorted(records, key=lambda record: digest(f"{seed} {record.id}"))


def _alternated(lists: Iterable[list[Record]]) -> list[Record]:
    return [record for turn in zip_longest(*lists) for record in turn if record]
