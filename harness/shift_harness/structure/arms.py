"""The arms of each experiment, and the training samples that each gets."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from shift_harness.groups import group_by
from shift_harness.structure.efficiency import Measure, measure_all
from shift_harness.structure.files import Item
from shift_harness.structure.protocol import LABELLED, Protocol

EXPERIMENTS = ("cost", "recovery", "efficient", "ablation")
CHOICES = ("exemplars", "random", "length")
_RECOVERY_SHARE = 10
ABLATION_SHARE = 20
_STRATUM = 1.25  # A length-matched sample is at most this many times longer or shorter.


@dataclass(frozen=True)
class Arm:
    name: str
    choice: str = "all"  # of training samples; also "none", "raw-ast" or one of CHOICES
    share: float = 100
    rate: float = 0  # of swapped identifiers
    after: "Arm | None" = None  # the arm whose model this one continues to train


def baseline(task: str) -> str:
    return "majority" if task in LABELLED else "untrained"


def arms_of(
    protocol: Protocol, experiments: Sequence[str], rates: Sequence[float], shares: Sequence[float]
) -> list[Arm]:
    def swapped(rate: float) -> Arm:
        return Arm(f"swap-{rate:g}", rate=rate)

    def partial(choices: Sequence[str], share: float) -> list[Arm]:
        return [Arm(f"{choice}-{share:g}", choice, share) for choice in choices]

    start = swapped(protocol.recover_from)
    each = {
        "cost": [swapped(rate) for rate in sorted(rates)],
        "recovery": [start, *(Arm(f"recover-{c}", c, _RECOVERY_SHARE, 0, start) for c in CHOICES)],
        "efficient": [arm for share in sorted(shares) for arm in partial(CHOICES, share)],
        "ablation": partial(("exemplars", "length", "raw-ast"), ABLATION_SHARE),
    }
    always = [Arm(baseline(protocol.task), "none"), Arm("clean")]
    return list(dict.fromkeys([*always, *(arm for name in experiments for arm in each[name])]))


class Chooser:
    """Chooses among one dataset's training samples, by position, within each language."""

    def __init__(self, items: Sequence[Item], protocol: Protocol) -> None:
        self._items, self._protocol = items, protocol
        self._pools = list(group_by(range(len(items)), lambda n: items[n].language).values())
        self._measured = cache(self._measure)

    def choose(self, choice: str, share: float, trial: int) -> list[int]:
        if choice in ("all", "none"):
            return list(range(len(self._items))) if choice == "all" else []
        rng = random.Random(f"{choice} {share} {trial}")
        picks = (self._from(p, choice, math.ceil(len(p) * share / 100), rng) for p in self._pools)
        return sorted(number for each in picks for number in each)

    def _from(self, pool: list[int], choice: str, count: int, rng: random.Random) -> list[int]:
        if choice == "random":
            return rng.sample(pool, count)
        efficiency, length = self._measured("raw" if choice == "raw-ast" else self._protocol.flow)
        highest = self._protocol.exemplars == "highest"
        exemplars = sorted(pool, key=efficiency.__getitem__, reverse=highest)[:count]
        if choice != "length":
            return exemplars
        stratum = (np.log(length.clip(1)) // np.log(_STRATUM)).tolist()
        strata = group_by(pool, stratum.__getitem__)
        wanted = Counter(stratum[number] for number in exemplars)
        return [n for key, size in wanted.items() for n in rng.sample(strata[key], size)]

    def _measure(self, flow: str) -> tuple[np.ndarray, np.ndarray]:
        """Give each sample's efficiency, and its length in leaves."""
        places: dict[tuple[str, str], int] = {}
        numbers = [
            [places.setdefault((code, item.language), len(places)) for code in item.codes]
            for item in self._items
        ]
        measure = Measure(flow, self._protocol.nodes, self._protocol.mean_of)
        found = measure_all(list(places), measure)[numbers]
        return getattr(np, self._protocol.pair)(found[..., 0], 1), found[..., 1].sum(1)
