"""Score a run of the distribution-shift paper's experiment."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from itertools import combinations
from typing import Any

import numpy as np

from shift_harness.domains import paper
from shift_harness.domains.methods import METHODS
from shift_harness.metrics.bootstrap import Estimate, Tally, paired, verdict
from shift_harness.metrics.metric import Pair
from shift_harness.metrics.tasks import METRICS, headline
from shift_harness.report.scores import pair_of, scores_of, signature_of
from shift_harness.report.truth import measure, truth
from shift_harness.runs.log import FORMAT_VERSION, Sample

Tallies = dict[tuple[str, str], Tally]  # by task and method


def results(settings: dict[str, Any], samples: Sequence[Sample]) -> dict[str, Any]:
    groups: dict[tuple[str, str], dict[str, list[Pair]]] = defaultdict(lambda: defaultdict(list))
    samples = sorted(samples, key=_order)
    for sample in samples:
        groups[sample.task, sample.method][sample.domain].append(pair_of(sample))
    tallies = {key: Tally(METRICS[key[0]], group) for key, group in groups.items()}
    signature = signature_of(settings)
    rows = [
        {
            "task": task,
            "section": task,
            "method": method,
            **scores_of(tally),
            "paper": paper.figure(task, method, settings["granularity"]),
            "samples": sum(map(len, groups[task, method].values())),
            "domains": len(tally.clusters),
            "signature": f"{signature}|{tally.signature}",
        }
        for (task, method), tally in tallies.items()
    ]
    return {
        "format": FORMAT_VERSION,
        "settings": settings,
        "title": f"Distribution shift by {settings['granularity']}",
        "baseline": "icl-random",
        "compared_by": "ratio",
        "notes": [],
        "rows": rows,
        "comparisons": list(_comparisons(tallies)),
        "findings": list(_findings(tallies, settings["granularity"])),
        "product": [*_leads(tallies), *truth(samples)],
    }


def _order(sample: Sample) -> tuple[int, int, str]:
    methods = [*METHODS, sample.method]
    return list(METRICS).index(sample.task), methods.index(sample.method), sample.id


def _comparable(tallies: Tallies, keys: Sequence[tuple[str, str]]) -> list[tuple[Tally, str]]:
    """Give the headline scores, unless one is missing or an unfinished run has other domains."""
    scored = [(tallies[key], headline(key[0])) for key in keys if key in tallies]
    alike = len({tuple(tally.clusters) for tally, _ in scored}) == 1
    return scored if alike and len(scored) == len(keys) else []


def _comparisons(tallies: Tallies) -> Iterator[dict[str, Any]]:
    for first, second in combinations(tallies, 2):
        if first[0] == second[0] and (scored := _comparable(tallies, [second, first])):
            names = {
                "task": first[0],
                "section": first[0],
                "method": second[1],
                "against": first[1],
            }
            yield names | asdict(paired(np.subtract, *scored))


def _leads(tallies: Tallies) -> Iterator[dict[str, Any]]:
    for task, method in tallies:
        keys = [(task, "docshift"), (task, method)]
        if method in ("icl-random", "copy-nearest") and (ratio := _ratio(tallies, np.divide, keys)):
            yield measure(f"{headline(task)} over that of {method}", ratio)


def _ratio(
    tallies: Tallies, ratio: Callable[..., np.ndarray], keys: Sequence[tuple[str, str]]
) -> Estimate | None:
    scored = _comparable(tallies, keys)
    above_zero = scored and all(tally.scores(name).all() for tally, name in scored)
    return paired(ratio, *scored) if above_zero else None


def _findings(tallies: Tallies, granularity: str) -> Iterator[dict[str, Any]]:
    for finding in paper.FINDINGS:
        if ratio := _ratio(tallies, finding.ratio, finding.scores):
            figures = [paper.figure(*key, granularity) for key in finding.scores]
            domains = len(tallies[finding.scores[0]].clusters)
            yield {
                "section": "",
                "claim": finding.claim,
                "value": ratio.value,
                "interval": ratio.interval,
                "paper": float(finding.ratio(*figures)) if all(figures) else None,
                "verdict": verdict(ratio, domains, finding.low, finding.high),
            }
