"""Score a run of the structural-information paper's experiments."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from shift_harness.groups import group_by
from shift_harness.metrics.bootstrap import Estimate, Tally, Trials, paired, verdict
from shift_harness.metrics.tasks import METRICS, headline, headline_score
from shift_harness.report.scores import pair_of, scores_of, section_of, signature_of
from shift_harness.runs.log import FORMAT_VERSION, Sample
from shift_harness.structure import paper
from shift_harness.structure.arms import CHOICES, baseline
from shift_harness.structure.protocol import LABELLED

_KINDS = ("majority", "untrained", "clean", "swap", "recover")
_OWN_SPLIT = "The split is not the benchmark's, so scores are not comparable with published ones."


def results(settings: dict[str, Any], samples: Sequence[Sample]) -> dict[str, Any]:
    by_section = sorted(group_by(samples, section_of).items())
    sections = [_Section(name, each, settings) for name, each in by_section]
    return {
        "format": FORMAT_VERSION,
        "settings": settings,
        "title": f"Structural information: {settings['task']}",
        "baseline": "clean",
        "compared_by": "difference",
        "notes": [_OWN_SPLIT] * (settings["split"] == "own")
        + [note for section in sections for note in section.notes()],
        "rows": [row for section in sections for row in section.rows()],
        "comparisons": [each for section in sections for each in section.comparisons()],
        "findings": [
            *(each for section in sections for each in section.findings()),
            *_across_sizes(sections),
        ],
        "product": [],
    }


def _order(arm: str) -> tuple[int, float, int]:
    kind, _, last = arm.rpartition("-")
    choices = [*CHOICES, "raw-ast"]
    if (kind or last) in _KINDS:
        rank = choices.index(last) if last in choices else float(last if kind else 0)
        return _KINDS.index(kind or last), rank, 0
    return len(_KINDS), float(last), choices.index(kind)


class _Section:
    """The arms of one model on one dataset."""

    def __init__(self, name: str, samples: Sequence[Sample], settings: dict[str, Any]) -> None:
        self.name, self._settings, self.task = name, settings, settings["task"]
        self.details = samples[0].details
        self._backbone = paper.backbone(self.details["model"], self.details["architecture"])
        # A run that was killed while it logged may have part of a trial, which does not count.
        trials = group_by(samples, lambda sample: (sample.method, sample.details["trial"]))
        whole = max(map(len, trials.values()))
        kept = [trials[key] for key in sorted(trials) if len(trials[key]) == whole]
        arms = group_by(kept, lambda trial: trial[0].method)
        self._samples = {arm: arms[arm] for arm in sorted(arms, key=_order)}
        self.arms = {
            arm: Trials(list(map(self._tally, each))) for arm, each in self._samples.items()
        }
        self.learnt = self._verdict(self._lead()) == "reproduced"

    def _tally(self, samples: Sequence[Sample]) -> Tally:
        metrics = {name: m for name, m in METRICS[self.task].items() if name != "parroted"}
        clusters = group_by(samples, lambda sample: sample.domain).items()
        return Tally(metrics, {name: list(map(pair_of, each)) for name, each in clusters})

    def _paper(self, arm: str) -> float | None:
        return paper.figure(self._backbone, self.task, self.details["dataset"], arm)

    def difference(self, above: str, below: str, metric: str = "") -> Estimate | None:
        if above not in self.arms or below not in self.arms:
            return None
        metric = metric or headline(self.task)
        return paired(np.subtract, (self.arms[above], metric), (self.arms[below], metric))

    def _lead(self) -> Estimate | None:
        return self.difference("clean", baseline(self.task), "accuracy" * (self.task in LABELLED))

    def _verdict(self, estimate: Estimate | None, low: float = 0, high: float = math.inf) -> str:
        clusters = len(next(iter(self.arms.values())).clusters)
        return verdict(estimate, clusters, low, high) if estimate else "undecided"

    def notes(self) -> Iterator[str]:
        yield f"{self.name}: the paper's figures are {self._backbone}'s."
        if not self.learnt:
            rival = "the majority class" if self.task in LABELLED else "the untrained model"
            yield f"{self.name}: `clean` has not clearly beaten {rival}, so nothing is decided."

    def rows(self) -> Iterator[dict[str, Any]]:
        for arm, trials in self._samples.items():
            tally, details = self.arms[arm], [trial[0].details for trial in trials]
            languages = group_by((s for trial in trials for s in trial), lambda s: s.language)
            shares = [each["exemplars"] for each in details if each["exemplars"] is not None]
            yield {
                "task": self.task,
                "section": self.name,
                "method": arm,
                **{name: details[0][name] for name in ("model", "dataset", "trained_on")},
                **scores_of(tally),
                "trials": [each.estimate(headline(self.task)).value for each in tally.tallies],
                "languages": {
                    name: headline_score(self.task, list(map(pair_of, languages[name])))
                    for name in sorted(languages)
                },
                "exemplars": sum(shares) / len(shares) if shares else None,
                "paper": self._paper(arm),
                "samples": len(trials[0]),
                "domains": len(tally.clusters),
                "signature": f"{signature_of(self._settings)}|{tally.signature}",
            }

    def comparisons(self) -> Iterator[dict[str, Any]]:
        for below, above in combinations(self.arms, 2):
            names = {"task": self.task, "section": self.name, "method": above, "against": below}
            yield names | asdict(self.difference(above, below) or Estimate(0, None))

    def findings(self) -> Iterator[dict[str, Any]]:
        for each in paper.findings(self.task, list(self.arms), self._settings["recover_from"]):
            if estimate := self.difference(each.above, each.below):
                above, below = self._paper(each.above), self._paper(each.below)
                decided = self._verdict(estimate if self.learnt else None, each.low, each.high)
                theirs = round(above - below, 2) if above and below else None
                yield _finding(self.name, each.claim, estimate, theirs, decided)


def _finding(
    section: str, claim: str, estimate: Estimate, theirs: float | None, decided: str
) -> dict[str, Any]:
    ours = {"value": estimate.value, "interval": estimate.interval}
    return {"section": section, "claim": claim, **ours, "paper": theirs, "verdict": decided}


def _across_sizes(sections: Sequence[_Section]) -> Iterator[dict[str, Any]]:
    """The paper finds that exemplars gain more over random samples as the model grows."""
    for dataset, alike in group_by(sections, lambda section: section.details["dataset"]).items():
        for small, large in pairwise(sorted(alike, key=lambda each: each.details["parameters"])):
            for ours in (arm for arm in small.arms if "exemplars" in arm):
                arms = ours, ours.replace("exemplars", "random")
                if not (small.difference(*arms) and large.difference(*arms)):
                    continue
                metric = headline(small.task)
                scored = [(each.arms[arm], metric) for each in (large, small) for arm in arms]
                gain = paired(lambda a, b, c, d: a - b - (c - d), *scored)
                clusters = len(small.arms[ours].clusters) * (small.learnt and large.learnt)
                claim = (
                    f"{ours} gains more with {large.details['model']} than with the next smaller"
                )
                decided = verdict(gain, clusters, 0, math.inf)
                yield _finding(f"across sizes ({dataset})", claim, gain, None, decided)
