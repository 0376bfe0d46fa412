"""The product's table: how true its docs are, and how far it is ahead of the baselines."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from shift_harness.domains.convention import CONVENTION
from shift_harness.metrics.bootstrap import Estimate, Tally
from shift_harness.metrics.metric import Metric, Pair, mean
from shift_harness.metrics.text import CHRF
from shift_harness.runs.log import Sample

_SHARE = mean(lambda pair: 100 * (pair.output == "True"), "")


def measure(name: str, estimate: Estimate) -> dict[str, Any]:
    return {"measure": name, "value": estimate.value, "interval": estimate.interval}


def truth(samples: Sequence[Sample]) -> Iterator[dict[str, Any]]:
    ours = [sample for sample in samples if sample.method == "docshift"]
    compared = [
        (sample.domain, sample.details["facts"]) for sample in ours if "facts" in sample.details
    ]

    def share(name: str, test: Callable[[dict[str, Any]], object]) -> Iterator[dict[str, Any]]:
        results = ((domain, test(facts)) for domain, facts in compared)
        pairs = (
            (domain, Pair(str(bool(found)), "")) for domain, found in results if found is not None
        )
        return _measured(f"{name}, %", _SHARE, pairs)

    for task in dict.fromkeys(sample.task for sample in ours):
        pairs = ((s.domain, Pair(str("declined" in s.details), "")) for s in ours if s.task == task)
        yield from _measured(f"Declined ({task}), %", _SHARE, pairs)
    yield from share("Parroted from a differently named function", lambda f: f["parroted"])
    yield from share("With a name, number or link from an example alone", lambda f: f["borrowed"])
    yield from share(
        "Only restates the name, where the real doc says more", lambda f: f["restates"]
    )
    yield from share("Same convention as the real doc", lambda f: not f["differs"])
    for part in CONVENTION:
        yield from share(f"Same {part}", lambda f: part not in f["differs"])  # noqa: B023
    for source in ("docshift", "nearest", "commonest"):
        pairs = ((d, Pair(p[source], p["real"])) for d, facts in compared for p in facts["params"])
        yield from _measured(f"Parameters' chrF: {source}", CHRF, pairs)


def _measured(
    name: str, metric: Metric, pairs: Iterable[tuple[str, Pair]]
) -> Iterator[dict[str, Any]]:
    domains = defaultdict(list)
    for domain, pair in pairs:
        domains[domain].append(pair)
    if domains:
        yield measure(name, Tally({name: metric}, domains).estimate(name))
