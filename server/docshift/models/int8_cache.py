"""The int8 model with its attention cache: one prefix, and branches that grow from it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from docshift.models.interface import Check
from docshift.models.quiet_onnx import open_session
from docshift.models.weights import Shape

_CHUNK = 128  # prompt tokens between checks for cancelling
_GROWTH = 512  # tokens
_SHARED = -1  # the branch of a prefix token
_DROPPED = -2
_HIDDEN = np.float32(-1e30)


def common_start(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(first), len(second)))


class BranchingCache:
    """A token sees its own branch, and the prefix."""

    def __init__(self, model: Path, shape: Shape, threads: int) -> None:
        self._session = open_session(model, threads)
        self._store = np.empty((2 * shape.layers, 1, shape.shared_heads, 0, shape.head_size), "f")
        self._binding = self._session.io_binding()
        self._prefix: list[int] = []
        self._branches = np.empty(0, np.int64)  # of each token in the store

    def read(self, tokens: list[int], check: Check) -> None:
        """Hold exactly this prefix, keeping what the last one has in common with it."""
        kept = common_start(self._prefix, tokens)
        # A lone token takes other kernels, whose rounding would make the prefix depend on history.
        self._keep(max(kept - (len(tokens) - kept == 1), 0))
        while rest := tokens[len(self._prefix) :]:
            check()
            chunk = rest if len(rest) <= _CHUNK + 1 else rest[:_CHUNK]
            self._run({_SHARED: chunk}, [len(chunk) - 1])
            self._prefix += chunk

    def states(self, tokens: list[int]) -> np.ndarray:
        """Give the last layer's output for each token of a text on its own."""
        self._keep(0)
        return self._run({_SHARED: tokens}, [0])[1]

    def advance(self, tokens: Mapping[int, list[int]], wanted: Sequence[int]) -> list[np.ndarray]:
        """Grow some branches in one pass. Give the logits after each one's last `wanted` tokens."""
        ends = np.cumsum([len(each) for each in tokens.values()])
        rows = [row for end, n in zip(ends, wanted, strict=True) for row in range(end - n, end)]
        return np.split(self._run(tokens, rows)[0], np.cumsum(wanted)[:-1])

    def drop(self, branch: int, count: int) -> None:
        """Take back a branch's last tokens."""
        if count:
            self._branches[np.flatnonzero(self._branches == branch)[-count:]] = _DROPPED
            self._branches = self._branches[: np.flatnonzero(self._branches != _DROPPED)[-1] + 1]

    def _keep(self, count: int) -> None:
        self._prefix, self._branches = self._prefix[:count], self._branches[:count]

    def _run(
        self, tokens: Mapping[int, list[int]], rows: list[int]
    ) -> tuple[np.ndarray, np.ndarray]:
        new = np.repeat(list(tokens), [len(each) for each in tokens.values()])
        branches = np.concatenate([self._branches, new])
        total, places = len(branches), np.arange(len(branches))
        visible = (branches == new[:, None]) | (branches == _SHARED)
        visible &= places <= places[-len(new) :, None]
        self._reserve(total)
        inputs = {
            "ids": np.concatenate(list(tokens.values()), dtype=np.int64)[None],
            "positions": visible.sum(axis=1, dtype=np.int64)[None] - 1,
            "mask": np.where(visible, np.float32(0), _HIDDEN)[None, None],
            "keep": np.array(rows, np.int64),
            "last": np.array([total - 1], np.int32),
            "total": np.array(total, np.int32),
        }
        for name, value in inputs.items():
            self._binding.bind_cpu_input(name, value)
        self._binding.bind_output("logits")
        self._binding.bind_output("hidden")
        self._session.run_with_iobinding(self._binding)
        self._branches = branches
        logits, hidden = (value.numpy()[0] for value in list(self._binding.get_outputs())[-2:])
        return logits, hidden

    def _reserve(self, total: int) -> None:
        """Make room in the store, which the model reads and writes in place."""
        old, used = self._store, len(self._branches)
        if total > old.shape[3]:
            room = -(-total // _GROWTH) * _GROWTH
            self._store = np.zeros((*old.shape[:3], room, old.shape[4]), np.float32)
            self._store[:, :, :, :used] = old[:, :, :, :used]
            for number, part in enumerate(self._store):
                place = ("cpu", 0, np.float32, part.shape, part.ctypes.data)
                self._binding.bind_input(f"past.{number}", *place)
                self._binding.bind_output(f"present.{number}", *place)
