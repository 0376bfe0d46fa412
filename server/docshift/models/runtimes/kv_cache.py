"""What a decoder's KV cache holds: in each lane, one prefix and a branch for each slot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from docshift.models.runtimes.lora import Lora

SHARED = -1  # the branch of a prefix token
_DROPPED = -2


@dataclass(frozen=True)
class Step:
    """The new tokens of one lane in a pass."""

    lane: int
    ids: np.ndarray
    # The attention mask: a row for each new token, and a column for each cached token and then
    # each new one.
    visible: np.ndarray
    rows: list[int]  # the new tokens whose outputs are wanted

    @property
    def positions(self) -> np.ndarray:
        return np.asarray(self.visible.sum(axis=1, dtype=np.int64) - 1)


class Decoder(Protocol):
    lanes: int  # how many prompts it can hold, each with a KV cache of its own
    chunk: int  # prompt tokens between checks for cancellation
    tokens_per_pass: int  # A pass over this many tokens costs little more than a pass over one.

    def adapt(self, lora: Lora) -> None:
        """Apply this adapter from now on, and no other."""

    def copy(self, source: int, target: int, tokens: slice) -> None:
        """Copy a part of one lane's KV cache to another's."""

    def run(self, steps: Sequence[Step]) -> list[np.ndarray]:
        """Run a pass, and add its tokens to their lanes. Give the logits at each step's rows."""

    def states(self, step: Step) -> np.ndarray:
        """Run a pass, and give the last hidden states at the step's rows."""


def common_start(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(first), len(second)))


def per_step(outputs: np.ndarray, steps: Sequence[Step]) -> list[np.ndarray]:
    """Split the outputs at the rows of a whole pass."""
    return np.split(outputs, np.cumsum([len(step.rows) for step in steps]))[:-1]


class BranchingCache:
    """The record of one lane. A token attends to the prefix and to its own branch."""

    def __init__(self, lane: int) -> None:
        self.lane = lane
        self.reset([])

    def reset(self, prefix: list[int]) -> None:
        """Record that the lane holds this prefix, and nothing else of use."""
        self.prefix = list(prefix)
        self._branches = np.full(len(prefix), SHARED)  # the branch of each cached token

    def extend(self, tokens: Mapping[int, list[int]], rows: list[int]) -> Step:
        """Record new tokens for some branches, and give the step that computes them."""
        new = np.repeat(list(tokens), [len(each) for each in tokens.values()])
        self.prefix += tokens.get(SHARED, [])
        branches = self._branches = np.concatenate([self._branches, new])
        places = np.arange(len(branches))
        visible = (branches == new[:, None]) | (branches == SHARED)
        visible &= places <= places[-len(new) :, None]
        ids = np.array([token for each in tokens.values() for token in each], np.int64)
        return Step(self.lane, ids, visible, rows)

    def drop(self, branch: int, count: int) -> None:
        """Remove a branch's last tokens."""
        if count and branch == SHARED:
            self.reset(self.prefix[:-count])
        elif count:
            self._branches[np.flatnonzero(self._branches == branch)[-count:]] = _DROPPED
            self._branches = self._branches[: np.flatnonzero(self._branches != _DROPPED)[-1] + 1]
