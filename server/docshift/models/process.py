"""The model process: one for each user, shared by every editor and command, and never online."""

import json
import os
import secrets
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock, Timeout

from docshift.errors import Cancelled, describe
from docshift.models.address import process_file, receive, send
from docshift.models.interface import Check, Model, Slot

_IDLE_SECONDS = 600


class Host:
    """Holds one model and one encoder, and serves one request at a time."""

    def __init__(self) -> None:
        self.last_used = time.monotonic()
        self.busy = threading.Lock()
        self._model: tuple[dict[str, Any], Model] | None = None
        self._encoder: Any = None
        self._loading_encoder = threading.Lock()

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
        with self.busy:
            check()
            if self._model is None or self._model[0] != request["model"]:
                self._model = None  # Free the old one first.
                self._model = request["model"], _load(**request["model"])
            slots = [Slot(**slot) for slot in request["slots"]]
            return self._model[1].fill(request["prefix"], slots, check) if slots else []

    def _embed(self, request: dict[str, Any], check: Check) -> list[str] | None:
        """Embed texts, or decline if the caller would have to wait for the encoder to load."""
        if self._encoder is None and not request["load"]:
            return None
        with self._loading_encoder:
            if self._encoder is None:
                import torch
                from sentence_transformers import SentenceTransformer

                torch.set_num_threads(request["threads"])
                self._encoder = SentenceTransformer(request["folder"], device="cpu")
                self._encoder.max_seq_length = 128
        with self.busy:
            check()
            vectors = self._encoder.encode(request["texts"], normalize_embeddings=True)
        return [vector.astype("float32").tobytes().hex() for vector in vectors]


def _load(folder: str, adapter: str, device: str, runtime: str, threads: int, stamp: int) -> Model:
    paths = Path(folder), Path(adapter) if adapter else None
    if device == "cpu" and runtime == "auto":
        from docshift.models import int8_runtime

        if int8_runtime.supports(*paths):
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
        while host.busy.locked() or time.monotonic() - host.last_used < idle:
            time.sleep(min(idle / 4, 30))
        address.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
