"""The model process: one for each user, shared by every editor and command, and never online."""

import json
import os
import secrets
import threading
import time
import traceback
from contextlib import suppress
from functools import partial
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import psutil
from filelock import FileLock, Timeout

from docshift.errors import Cancelled, describe
from docshift.models import int8_runtime
from docshift.models.address import process_file, receive, send
from docshift.models.encoder import SentenceEncoder
from docshift.models.interface import Check, Slot
from docshift.models.turns import Turns

if TYPE_CHECKING:
    from docshift.models.torch_runtime import TorchRuntime

    Runtime = int8_runtime.Int8Runtime | TorchRuntime

_IDLE_SECONDS = 600


class Host:
    """Holds one model and one encoder, and serves one request at a time."""

    def __init__(self) -> None:
        self.last_used = time.monotonic()
        self.turns = Turns()
        self._model: tuple[dict[str, Any], Runtime] | None = None
        self._encoder: SentenceEncoder | None = None

    def serve(self, connection: Connection) -> None:
        def check() -> None:
            if connection.poll():  # A client sends nothing more, so it has hung up.
                raise Cancelled

        with connection, suppress(Cancelled, EOFError, ConnectionError):
            request = receive(connection)
            try:
                work = self._fill if request["call"] == "fill" else self._embed
                reply: dict[str, Any] = {"result": work(request, check)}
            except Cancelled:
                raise
            except Exception as error:
                traceback.print_exc()
                reply = {"error": describe(error)}
            self.last_used = time.monotonic()
            send(connection, reply)

    def _fill(self, request: dict[str, Any], check: Check) -> list[str]:
        slots = [Slot(**slot) for slot in request["slots"]]

        def work(check: Check) -> list[str]:
            runtime = self._runtime(request["model"])
            return runtime.fill(request["prefix"], slots, check) if slots else []

        return self.turns.take(work, check, request["background"])

    def _embed(self, request: dict[str, Any], check: Check) -> list[str]:
        def work(text: str, _: Check) -> str:
            if "model" in request:
                vector = self._runtime(request["model"]).embed(text)
            else:
                folder, threads = Path(request["folder"]), request["threads"]
                self._encoder = self._encoder or SentenceEncoder(folder, threads)
                vector = self._encoder.embed(text)
            return np.asarray(vector / np.linalg.norm(vector), np.float32).tobytes().hex()

        background = request["background"]
        return [self.turns.take(partial(work, t), check, background) for t in request["texts"]]

    def _runtime(self, wanted: dict[str, Any]) -> "Runtime":
        if self._model is None or self._model[0] != wanted:
            self._model = None  # Free the old one first.
            self._model = wanted, _load(**wanted)
        return self._model[1]


def _load(
    folder: str, adapter: str, device: str, runtime: str, threads: int, stamp: int
) -> "Runtime":
    paths = Path(folder), Path(adapter) if adapter else None
    if device == "cpu" and runtime == "auto" and int8_runtime.supports(*paths):
        return int8_runtime.Int8Runtime(*paths, threads)
    from docshift.models.torch_runtime import TorchRuntime

    return TorchRuntime(*paths, device, threads)


def _accept(listener: Listener, host: Host) -> None:
    while True:
        with suppress(AuthenticationError, EOFError, ConnectionError):
            connection = listener.accept()
            host.last_used = time.monotonic()
            threading.Thread(target=host.serve, args=(connection,), daemon=True).start()


def main() -> None:
    os.umask(0o077)
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))
    idle = float(os.environ.get("DOCSHIFT_IDLE_SECONDS") or _IDLE_SECONDS)
    key, address, host = secrets.token_bytes(32), process_file("json"), Host()
    # The listener is a named pipe, or a socket in a temporary folder that only this user can enter.
    with suppress(Timeout), FileLock(process_file("lock"), timeout=1):
        listener = Listener(authkey=key, backlog=32)
        scratch = process_file("new")
        scratch.write_text(
            json.dumps({"at": listener.address, "key": key.hex(), "pid": os.getpid()})
        )
        scratch.replace(address)
        threading.Thread(target=_accept, args=(listener, host), daemon=True).start()
        while host.turns.busy or time.monotonic() - host.last_used < idle:
            time.sleep(min(idle / 4, 30))
        address.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
