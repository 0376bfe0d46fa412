"""The decoder for a CPU: the int8 graph in ONNX Runtime, converted on first use."""

import os
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from docshift.atomic import replacing
from docshift.cache import cache_folder, digest
from docshift.models.files import stamps
from docshift.models.interface import RUNTIME_VERSION
from docshift.models.runtimes.kv_cache import Step, per_step
from docshift.models.runtimes.lora import Lora, adapted_layers
from docshift.models.runtimes.onnx.session import CACHE_TYPE, open_session
from docshift.models.runtimes.weights import LINEAR_LAYERS, Shape, Weights

_KEPT_CONVERSIONS = 3
_LEAST_ROOM = 832  # tokens. Most docs fit, which matters because resizing copies the KV cache.
_SPARE = 64
_CACHE_BYTES = 512 * 2**20
_MOST_LANES = 4  # An idle lane still costs a little in each pass.
_MASKED = CACHE_TYPE(-np.inf)


class Int8Decoder:
    """An adapter's matrices are inputs of the graph, so switching adapters reloads nothing."""

    chunk = 128
    tokens_per_pass = 6

    def __init__(self, folder: Path, shape: Shape, threads: int) -> None:
        self._folder, self._shape, self._threads = folder, shape, threads
        self.lanes = _lanes(shape)
        self._open(adapted_layers(shape.layers))
        self.adapt({})

    def adapt(self, lora: Lora) -> None:
        if any(layer not in self._adaptable for layer, _ in lora):
            self._open(range(self._shape.layers))
        self._adapted = bool(lora)
        self._bound = []  # The binding holds only pointers, so keep the arrays alive.
        for layer in self._adaptable:
            for linear in LINEAR_LAYERS:
                width, outputs = self._shape.sizes(linear)
                zeros = np.zeros((width, 1), "f"), np.zeros((1, sum(outputs)), "f")
                for number, matrix in enumerate(lora.get((layer, linear), zeros)):
                    self._binding.bind_cpu_input(f"lora.{layer}.{linear}.{number}", matrix)
                    self._bound.append(matrix)

    def copy(self, source: int, target: int, tokens: slice) -> None:
        for part, known in zip(self._reserve(target, tokens.stop), self._kv[source], strict=True):
            part[:, :, tokens] = known[:, :, tokens]

    def run(self, steps: Sequence[Step]) -> list[np.ndarray]:
        return per_step(self._pass(steps)[0], steps)

    def states(self, step: Step) -> np.ndarray:
        return self._pass([step])[1][: len(step.rows)]

    def _pass(self, steps: Sequence[Step]) -> list[np.ndarray]:
        """Give the logits and the hidden states at the steps' rows, and then at any padding.

        A float product of one row uses other kernels, which round differently. Lone rows are
        doubled, so that a token's result does not depend on what shares its pass.
        """
        first_rows = np.cumsum([0, *(len(step.ids) for step in steps)])
        inputs, places = self._attention_inputs(steps, first_rows)
        keep = [
            first + row for step, first in zip(steps, first_rows, strict=False) for row in step.rows
        ]
        least = 2 if self._adapted else 1  # Outside attention, only LoRA multiplies floats by row.
        count = max(first_rows[-1], least)
        inputs |= {
            "ids": np.resize(np.concatenate([step.ids for step in steps]), (1, count)),
            "positions": np.resize(np.concatenate([step.positions for step in steps]), (1, count)),
            "order": np.resize(places, count),
            "keep": np.resize(np.array(keep, np.int64), max(len(keep), least)),
        }
        for name, value in inputs.items():
            self._binding.bind_cpu_input(name, value)
        self._bind_results()
        self._session.run_with_iobinding(self._binding)
        outputs = self._binding.get_outputs_as_ortvaluevector()
        return [outputs[number].numpy()[0] for number in (0, 1)]

    def _attention_inputs(
        self, steps: Sequence[Step], first_rows: np.ndarray
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Bind each lane's KV cache. Give its inputs, and each token's row in their results."""
        inputs: dict[str, np.ndarray] = {}
        places, done = np.empty(first_rows[-1], np.int64), 0
        numbers = {step.lane: number for number, step in enumerate(steps)}
        for lane in range(self.lanes):
            if (number := numbers.get(lane)) is None:
                visible, rows, cache = (
                    np.ones((1, 1), bool),
                    np.zeros(1, np.int64),
                    self._idle[lane],
                )
            else:
                visible, rows = steps[number].visible, np.arange(*first_rows[number : number + 2])
                places[rows] = done + np.arange(len(rows))
                if len(rows) == 1:
                    visible, rows = np.pad(visible, (0, 1), "edge"), rows.repeat(2)
                cache = self._reserve(lane, visible.shape[1])
            self._bind_cache(lane, cache)
            done += len(rows)
            inputs |= {
                f"rows.{lane}": rows,
                f"mask.{lane}": np.where(visible, CACHE_TYPE(0), _MASKED)[None, None],
                f"last.{lane}": np.array([visible.shape[1] - 1], np.int32),
                f"total.{lane}": np.array(visible.shape[1], np.int32),
            }
        return inputs, places

    def _open(self, adaptable: range) -> None:
        shape = self._shape
        converted = partial(_converted, self._folder, shape, adaptable)
        graph = converted()
        try:
            self._session = open_session(graph, self._threads)
        except Exception:  # ONNX Runtime's errors share no other class.
            shutil.rmtree(graph.parent)
            self._session = open_session(converted(), self._threads)
        self._binding, self._adaptable = self._session.io_binding(), adaptable
        self._bind_results()  # Outputs are listed in the order in which they were first bound.
        one_token = (2 * shape.layers, 1, shape.kv_heads, 1, shape.head_size)
        # An idle lane attends within a cache of one token, and its own stays as it is.
        self._idle = [list(np.zeros(one_token, CACHE_TYPE)) for _ in range(self.lanes)]
        self._kv = [[part.copy() for part in each] for each in self._idle]
        self._bound_caches: dict[int, list[np.ndarray]] = {}

    def _reserve(self, lane: int, total: int) -> list[np.ndarray]:
        """Give a lane's keys and values, with room for some tokens and not many more."""
        cache = self._kv[lane]
        room = max(total + _SPARE, total + total // 16, _LEAST_ROOM)
        if not total <= cache[-1].shape[2] <= room + 3 * _SPARE:
            self._bound_caches.pop(lane, None)
            for number, old in enumerate(cache):  # One at a time, so that memory never doubles.
                kept = old[:, :, :room]
                cache[number] = np.pad(kept, [(0, 0), (0, 0), (0, room - kept.shape[2]), (0, 0)])
        return cache

    def _bind_cache(self, lane: int, cache: list[np.ndarray]) -> None:
        """The model reads and writes it in place."""
        if self._bound_caches.get(lane) is not cache:
            self._bound_caches[lane] = cache
            for number, part in enumerate(cache):
                place = ("cpu", 0, CACHE_TYPE, part.shape, part.ctypes.data)
                self._binding.bind_input(f"past.{lane}.{number}", *place)
                self._binding.bind_output(f"present.{lane}.{number}", *place)

    def _bind_results(self) -> None:
        self._binding.bind_output("logits")
        self._binding.bind_output("hidden")


def _lanes(shape: Shape) -> int:
    return shape.lanes(_CACHE_BYTES, _MOST_LANES)


def is_converted(folder: Path) -> bool:
    return _conversion_folder(folder, adapted_layers(Shape.of(folder).layers)).exists()


def _conversion_folder(folder: Path, adaptable: range) -> Path:
    return cache_folder("converted") / digest(repr((RUNTIME_VERSION, stamps(folder), adaptable)))


def _converted(folder: Path, shape: Shape, adaptable: range) -> Path:
    target = _conversion_folder(folder, adaptable)
    store = target.parent
    if target.exists():
        os.utime(target)  # The least recently used conversion is deleted first.
    else:
        # `onnx` is slow to import, and only conversion needs it.
        from docshift.models.runtimes.onnx.graph import write_graph

        with replacing(target) as scratch:
            scratch.mkdir()
            write_graph(shape, Weights(folder), adaptable, _lanes(shape), scratch / "model.onnx")
        for old in sorted(store.iterdir(), key=lambda p: p.stat().st_mtime)[:-_KEPT_CONVERSIONS]:
            shutil.rmtree(old, ignore_errors=True)
    return target / "model.onnx"
