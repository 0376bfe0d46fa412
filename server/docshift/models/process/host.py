"""What the model process does with a request."""

import gc
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, astuple
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from docshift.errors import Cancelled, describe, is_out_of_gpu_memory
from docshift.extras import MissingTorch, require_torch
from docshift.models.interface import CancelCheck, Request, Slot, Usage
from docshift.models.process.address import receive, send
from docshift.models.process.scheduler import Scheduler
from docshift.models.runtimes.batched import BatchedRuntime
from docshift.models.runtimes.lora import is_plain_lora
from docshift.models.runtimes.onnx.decoder import Int8Decoder, is_converted
from docshift.models.runtimes.onnx.encoder import SentenceEncoder
from docshift.models.runtimes.weights import Shape, is_plain_llama

if TYPE_CHECKING:
    from docshift.models.runtimes.transformers import TorchRuntime

    Runtime = BatchedRuntime | TorchRuntime

T = TypeVar("T")

_LARGE_WEIGHTS = 10**9  # bytes. Smaller models are converted in seconds.


class Host:
    """Holds one base model and one encoder. Requests for the same model share its passes."""

    def __init__(self) -> None:
        self.last_used = time.monotonic()
        self.scheduler = Scheduler()
        self._model: tuple[object, Runtime] | None = None
        self._last_loaded: Path | None = None  # a model's folder
        self._adapter: object = None  # the one in use, and when it last changed
        self._too_large: set[str] = set()  # model folders that did not fit on the GPU
        self._encoder: SentenceEncoder | None = None

    def serve(self, connection: Connection) -> None:
        def check() -> None:
            if connection.poll():  # A client sends one message, so this is a disconnect.
                raise Cancelled

        with connection, suppress(Cancelled, EOFError, ConnectionError):
            request = receive(connection)
            try:
                slow = "model" in request and self._awaits_long_conversion(request["model"])
                if request["call"] == "warm_up" and (slow or self._model):
                    return send(connection, {"result": []})
                if slow:
                    send(connection, {"converting": True})
                calls: dict[str, Callable[[dict[str, Any], CancelCheck], list[Any]]] = {
                    "fill": self._fill,
                    "embed": self._embed,
                    "lanes": self._lanes,
                    "usage": self._usage,
                    "warm_up": self._warm_up,
                }
                reply: dict[str, Any] = {"result": calls[request["call"]](request, check)}
            except Cancelled:
                raise
            except MissingTorch as error:
                reply = {"needs_torch": error.feature}
            except Exception as error:
                traceback.print_exc()
                reply = {"error": describe(error)}
            self.last_used = time.monotonic()
            send(connection, reply)

    def using(self, wanted: dict[str, Any], work: Callable[["Runtime"], T]) -> T:
        """Do work with a model and its adapter: on the CPU, if the GPU has no room for it."""
        if wanted["device"] != "cpu" and wanted["folder"] not in self._too_large:
            try:
                return work(self._runtime(wanted))
            except RuntimeError as error:
                if not is_out_of_gpu_memory(error):
                    raise
                print(f"{describe(error)}; falling back to the CPU", file=sys.stderr)
            self._too_large.add(wanted["folder"])
            self._model = None
            _free_gpu_memory(wanted["device"])
        return work(self._runtime(wanted | {"device": "cpu"}))

    def _awaits_long_conversion(self, wanted: dict[str, Any]) -> bool:
        """Whether a request must wait for a large model's conversion, its own or another's."""
        folder = Path(wanted["folder"])
        return (
            folder != self._last_loaded
            and (wanted["device"], wanted["runtime"]) == ("cpu", "auto")
            and sum(file.stat().st_size for file in folder.glob("*.safetensors")) > _LARGE_WEIGHTS
            and is_plain_llama(folder)
            and not is_converted(folder)
        )

    def _fill(self, request: dict[str, Any], check: CancelCheck) -> list[str]:
        def step(batch: list[Request], check: CancelCheck) -> dict[Request, list[str]]:
            return self.using(request["model"], lambda model: model.advance(batch, check))

        slots, background = [Slot(**slot) for slot in request["slots"]], request["background"]
        if not slots:
            self._lanes(request, check)
            return []
        asked = Request(request["prefix"], slots, request["caller"], background)
        return self.scheduler.run(asked, step, check, request["model"], background)

    def _warm_up(self, request: dict[str, Any], check: CancelCheck) -> list[str]:
        return self._fill(request | {"slots": [asdict(Slot("", 1))], "caller": ""}, check)

    def _lanes(self, request: dict[str, Any], check: CancelCheck) -> list[int]:
        """Load a model, and give how many requests it can serve at once."""
        lanes = partial(self.using, request["model"], lambda model: model.lanes)
        return [self._alone(lanes, request, check)]

    def _alone(self, work: Callable[[], T], request: dict[str, Any], check: CancelCheck) -> T:
        def step(*_: object) -> dict[Callable[[], T], T]:
            return {work: work()}

        return self.scheduler.run(work, step, check, work, request["background"])

    def _usage(self, *_: object) -> list[float]:
        runtime = self._model and self._model[1]
        return list(astuple(runtime.usage if isinstance(runtime, BatchedRuntime) else Usage()))

    def _embed(self, request: dict[str, Any], check: CancelCheck) -> list[str]:
        def work(text: str) -> str:
            if "model" in request:
                vector = self.using(request["model"], lambda model: model.embed(text))
            else:
                folder, threads = Path(request["folder"]), request["threads"]
                self._encoder = self._encoder or SentenceEncoder(folder, threads)
                vector = self._encoder.embed(text)
            return np.asarray(vector / np.linalg.norm(vector), np.float32).tobytes().hex()

        return [self._alone(partial(work, text), request, check) for text in request["texts"]]

    def _runtime(self, wanted: dict[str, Any]) -> "Runtime":
        adapter = Path(wanted["adapter"]) if wanted["adapter"] else None
        state = adapter, wanted.get("adapter_stamp")
        # Only plain LoRA can be unloaded cleanly, so any other adapter needs a fresh base model.
        permanent = state if adapter and not is_plain_lora(adapter) else None
        prefer_fast = wanted["runtime"] == "auto" and not permanent
        base = Path(wanted["folder"]), wanted["device"], wanted["threads"], prefer_fast
        if self._model is None or self._model[0] != (base, wanted["stamp"], permanent):
            self._model = self._adapter = None  # Free the old one first.
            self._model = (base, wanted["stamp"], permanent), _load(*base)
            self._last_loaded = base[0]
        if self._adapter != state:
            self._adapter = None  # If `use` fails, no adapter counts as loaded.
            self._model[1].use(adapter)
            self._adapter = state
        return self._model[1]


def _load(folder: Path, device: str, threads: int, prefer_fast: bool) -> "Runtime":
    """Import torch only where it is needed: it would double the process's memory."""
    if prefer_fast and device != "mps" and is_plain_llama(folder):
        if device == "cpu":
            return BatchedRuntime(folder, Int8Decoder(folder, Shape.of(folder), threads))
        from docshift.models.runtimes.cuda_check import checked_decoder

        if decoder := checked_decoder(folder, device):
            return BatchedRuntime(folder, decoder)
    require_torch("this kind of model" if prefer_fast else "an adapter other than plain LoRA")
    from docshift.models.runtimes.transformers import TorchRuntime

    return TorchRuntime.load(folder, device, threads)


def _free_gpu_memory(device: str) -> None:
    import torch

    gc.collect()
    getattr(torch, device).empty_cache()
