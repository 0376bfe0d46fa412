"""The decoder for a CPU: the int8 graph in ONNX Runtime, converted on first use."""

import os
import shutil
from functools import partial
from pathlib import Path

import numpy as np

from docshift.atomic import replacing
from docshift.cache import cache_folder, digest
from docshift.models.interface import RUNTIME_VERSION
from docshift.models.runtimes.lora import Lora, adapted_layers
from docshift.models.runtimes.onnx.session import open_session
from docshift.models.runtimes.weights import LINEAR_LAYERS, Shape, Weights

_KEPT_CONVERSIONS = 3
_GROWTH = 512  # tokens
_MASKED = np.float32(-1e30)


class Int8Decoder:
    """An adapter's matrices are inputs of the graph, so switching adapters reloads nothing."""

    chunk = 128
    tokens_per_pass = 6

    def __init__(self, folder: Path, shape: Shape, threads: int) -> None:
        self._folder, self._shape, self._threads = folder, shape, threads
        self._open(adapted_layers(shape.layers))
        self.adapt({})

    def adapt(self, lora: Lora) -> None:
        if any(layer not in self._adaptable for layer, _ in lora):
            self._open(range(self._shape.layers))
        self._bound = []  # The binding holds only pointers, so keep the arrays alive.
        for layer in self._adaptable:
            for linear in LINEAR_LAYERS:
                width, outputs = self._shape.sizes(linear)
                zeros = np.zeros((width, 1), "f"), np.zeros((1, sum(outputs)), "f")
                for number, matrix in enumerate(lora.get((layer, linear), zeros)):
                    self._binding.bind_cpu_input(f"lora.{layer}.{linear}.{number}", matrix)
                    self._bound.append(matrix)

    def run(self, ids: np.ndarray, visible: np.ndarray, rows: list[int]) -> list[np.ndarray]:
        total = visible.shape[1]
        self._reserve(total)
        inputs = {
            "ids": ids[None],
            "positions": visible.sum(axis=1, dtype=np.int64)[None] - 1,
            "mask": np.where(visible, np.float32(0), _MASKED)[None, None],
            "keep": np.array(rows, np.int64),
            "last": np.array([total - 1], np.int32),
            "total": np.array(total, np.int32),
        }
        for name, value in inputs.items():
            self._binding.bind_cpu_input(name, value)
        self._binding.bind_output("logits")
        self._binding.bind_output("hidden")
        self._session.run_with_iobinding(self._binding)
        return [value.numpy()[0] for value in list(self._binding.get_outputs())[-2:]]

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
        self._kv = np.empty((2 * shape.layers, 1, shape.kv_heads, 0, shape.head_size), "f")

    def _reserve(self, total: int) -> None:
        """Make room in the KV cache, which the model reads and writes in place."""
        old = self._kv
        if total > old.shape[3]:
            room = -(-total // _GROWTH) * _GROWTH
            self._kv = np.zeros((*old.shape[:3], room, old.shape[4]), np.float32)
            self._kv[:, :, :, : old.shape[3]] = old
            for number, part in enumerate(self._kv):
                place = ("cpu", 0, np.float32, part.shape, part.ctypes.data)
                self._binding.bind_input(f"past.{number}", *place)
                self._binding.bind_output(f"present.{number}", *place)


def is_converted(folder: Path) -> bool:
    return _conversion_folder(folder, adapted_layers(Shape.of(folder).layers)).exists()


def _conversion_folder(folder: Path, adaptable: range) -> Path:
    files = sorted(folder.glob("*.*"))
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return cache_folder("converted") / digest(repr((RUNTIME_VERSION, stamps, adaptable)))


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
            write_graph(shape, Weights(folder), adaptable, scratch / "model.onnx")
        for old in sorted(store.iterdir(), key=lambda p: p.stat().st_mtime)[:-_KEPT_CONVERSIONS]:
            shutil.rmtree(old, ignore_errors=True)
    return target / "model.onnx"
