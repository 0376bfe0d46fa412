"""A decoder's KV cache, holding one shared prefix and a branch for each slot."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from docshift.models.interface import CancelCheck
from docshift.models.runtimes.lora import Lora

_SHARED = -1  # the branch of a prefix token
_DROPPED = -2


class Decoder(Protocol):
    chunk: int  # prompt tokens between checks for cancellation
    tokens_per_pass: int  # A pass over this many tokens costs little more than a pass over one.

    def adapt(self, lora: Lora) -> None:
        """Apply this adapter from now on, and no other."""

    def run(self, ids: np.ndarray, visible: np.ndarray, rows: list[int]) -> list[np.ndarray]:
        """Run one pass over new tokens, and add them to the KV cache.

        `visible` is the attention mask: a row for each new token, and a column for each cached
        token and then each new one. A token's position is the number of other tokens that it
        attends to. Give the logits at `rows`, and the last hidden states of all the new tokens.
        """


def common_start(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(first), len(second)))


class BranchingCache:
    """A token attends to the prefix and to its own branch."""

    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._prefix: list[int] = []
        self._branches = np.empty(0, np.int64)  # the branch of each cached token

    def prefill(self, tokens: list[int], check: CancelCheck) -> None:
        """Cache exactly this prefix, reusing the start that it shares with the previous one."""
        kept, size = common_start(self._prefix, tokens), self._decoder.chunk
        # Never prefill a single token. That uses other kernels, which round differently, so the
        # result would depend on earlier prompts.
        self.keep(max(kept - (len(tokens) - kept == 1), 0))
        while rest := tokens[len(self._prefix) :]:
            check()
            chunk = rest if len(rest) <= size + 1 else rest[:size]
            self._run({_SHARED: chunk}, [len(chunk) - 1])
            self._prefix += chunk

    def states(self, tokens: list[int]) -> np.ndarray:
        """Give the last layer's output for each token of a text on its own."""
        self.keep(0)
        return self._run({_SHARED: tokens}, [0])[1]

    def advance(self, tokens: Mapping[int, list[int]], wanted: Sequence[int]) -> list[np.ndarray]:
        """Grow some branches in one pass. Give the logits after each one's last `wanted` tokens."""
        ends = np.cumsum([len(each) for each in tokens.values()])
        rows = [row for end, n in zip(ends, wanted, strict=True) for row in range(end - n, end)]
        return np.split(self._run(tokens, rows)[0], np.cumsum(wanted)[:-1])

    def drop(self, branch: int, count: int) -> None:
        """Remove a branch's last tokens."""
        if count:
            self._branches[np.flatnonzero(self._branches == branch)[-count:]] = _DROPPED
            self._branches = self._branches[: np.flatnonzero(self._branches != _DROPPED)[-1] + 1]

    def keep(self, count: int) -> None:
        """Forget all but the prefix's first tokens."""
        self._prefix, self._branches = self._prefix[:count], self._branches[:count]

    def _run(self, tokens: Mapping[int, list[int]], rows: list[int]) -> list[np.ndarray]:
        new = np.repeat(list(tokens), [len(each) for each in tokens.values()])
        branches = np.concatenate([self._branches, new])
        places = np.arange(len(branches))
        visible = (branches == new[:, None]) | (branches == _SHARED)
        visible &= places <= places[-len(new) :, None]
        ids = np.concatenate(list(tokens.values()), dtype=np.int64)
        results = self._decoder.run(ids, visible, rows)
        self._branches = branches
        return results
