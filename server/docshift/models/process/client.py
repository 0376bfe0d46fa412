"""Connect to the chosen model: through the model process, started on demand, or at an endpoint."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import asdict
from functools import cache
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection
from pathlib import Path
from typing import Any

from docshift.errors import ModelError
from docshift.extras import MissingTorch, require_torch
from docshift.models.choice import ENCODER, ModelChoice
from docshift.models.download import Progress, locate, locate_with_adapter, no_progress
from docshift.models.gpu import require_gpu
from docshift.models.interface import CancelCheck, Model, Slot, Usage, never_cancelled
from docshift.models.process.address import process_file, receive, send

_START_SECONDS = 60
_MAX_PREFETCHED = 64  # answers
_ENVIRONMENT = {
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "MALLOC_MMAP_THRESHOLD_": str(2**21),  # or glibc keeps the memory of outgrown KV caches
    "TOKENIZERS_PARALLELISM": "false",
}


# Tells the user why a request will be slow.
Note = Callable[[str], None]


def print_note(message: str) -> None:
    print(message, file=sys.stderr)


def connect(choice: ModelChoice, progress: Progress, note: Note = print_note) -> Model:
    """Give the model, after downloading it if this is its first use."""
    if choice.endpoint:
        from docshift.models.endpoint import Endpoint  # `openai` is slow to import.

        return Endpoint(choice.endpoint, choice.model)
    return LocalModel(choice, progress, note)


class LocalModel:
    def __init__(self, choice: ModelChoice, progress: Progress, note: Note = print_note) -> None:
        # These come first, so that a model that cannot run is not downloaded.
        if choice.device != "cpu":
            require_torch(f"running a model on {choice.device}")
        if choice.runtime == "torch":
            require_torch("DOCSHIFT_RUNTIME=torch")

        def downloading(name: str, done: int, total: int) -> None:
            progress(name, done, total)
            if choice.device == "cuda" and not total:
                require_gpu()

        folder, adapter = locate_with_adapter(choice.model, downloading)
        self._prefetching = False
        self._prefetched: dict[str, list[str]] = {}
        self._name = choice.model
        self._note: Note = cache(note)  # once for each message
        self.identity: dict[str, Any] = {
            "folder": str(folder),
            "adapter": "",
            "device": choice.device,
            "runtime": choice.runtime,
            "threads": choice.threads,
            "stamp": _last_modified(folder),
        }
        self.identity = self.adapted(adapter).identity if adapter else self.identity

    def fill(self, prefix: str, slots: Sequence[Slot], check: CancelCheck) -> list[str]:
        request = {"prefix": prefix, "slots": [asdict(slot) for slot in slots]}
        key = json.dumps([self.identity, request])
        if (answers := self._prefetched.pop(key, None)) is not None:
            self._prefetched[key] = answers  # It is now the last to be evicted.
            return answers
        # Only workers have names of their own, so an editor's single docs fill only one lane.
        caller = f"{os.getpid()} {threading.current_thread().name}"
        answers = self._call("fill", request | {"caller": caller}, check)
        if self._prefetching:
            self._prefetched[key] = answers
            for old in list(self._prefetched)[:-_MAX_PREFETCHED]:
                self._prefetched.pop(old, None)
        return answers

    def warm_up(self, prefix: str) -> None:
        """Load the model and read a prefix, unless a model is loaded or must first be converted."""
        self.in_background()._call("warm_up", {"prefix": prefix}, never_cancelled)

    def lanes(self, check: CancelCheck) -> int:
        """Load the model, and give how many calls of `fill` it serves at once."""
        return int(self._call("lanes", {}, check)[0])

    def adapted(self, adapter: Path) -> "LocalModel":
        other = copy(self)
        other.identity = self.identity | {
            "adapter": str(adapter),
            "adapter_stamp": _last_modified(adapter),
        }
        return other

    def in_background(self) -> "LocalModel":
        """Give a low-priority copy for prefetching. This model reuses the copy's answers."""
        other = copy(self)
        other._prefetching = True
        return other

    def embed(self, texts: Sequence[str], check: CancelCheck) -> list[bytes]:
        """Give the mean of the model's last hidden states over each text, as a unit vector."""
        return list(map(bytes.fromhex, self._call("embed", {"texts": texts}, check)))

    def _call(self, call: str, request: dict[str, Any], check: CancelCheck) -> list[str]:
        common = {"call": call, "model": self.identity, "background": self._prefetching}
        return _call(self._name, common | request, check, self._note)


class Encoder:
    """The sentence encoder for retrieval, which lives in the model process too."""

    def __init__(self, choice: ModelChoice) -> None:
        self._threads = choice.threads
        self._folder = ""

    def download(self, progress: Progress = no_progress) -> None:
        self._folder = self._folder or str(locate(ENCODER, progress))

    def embed(
        self, texts: Sequence[str], check: CancelCheck, background: bool = False
    ) -> list[bytes]:
        """Give each text's unit vector, as float32."""
        self.download()
        request = {"call": "embed", "texts": texts, "background": background}
        request |= {"folder": self._folder, "threads": self._threads}
        return list(map(bytes.fromhex, _call(ENCODER, request, check)))


def usage() -> Usage:
    return Usage(*_call("the model", {"call": "usage"}, never_cancelled))


def _last_modified(folder: Path) -> int:
    """This goes into each request, so that the process reloads a folder that has changed."""
    return max(file.stat().st_mtime_ns for file in folder.iterdir())


def _call(
    name: str, request: dict[str, Any], check: CancelCheck, note: Note = print_note
) -> list[Any]:
    """Send a request, and retry once if the process dies. Closing the connection cancels it."""
    for _ in range(2):
        with suppress(EOFError, ConnectionError), _connect_to_process(check) as connection:
            send(connection, request)
            while "converting" in (reply := _next_reply(connection, check)):
                note(f"Converting {name} to int8. This is done once, and may take a few minutes.")
            if "needs_torch" in reply:  # The process may belong to another install than this one.
                raise MissingTorch(f"{name}: {reply['needs_torch']}")
            if "error" in reply:
                raise ModelError(f"{name}: {reply['error']}")
            return list(reply["result"])
    raise ModelError(f"{name}: the model process stopped twice; see {process_file('log')}")


def _next_reply(connection: Connection, check: CancelCheck) -> dict[str, Any]:
    """Wait without a time limit: loading a model takes as long as the machine needs."""
    while not connection.poll(0.05):
        check()
    return receive(connection)


def _connect_to_process(check: CancelCheck) -> Connection:
    deadline = time.monotonic() + _START_SECONDS
    started: subprocess.Popen[bytes] | None = None
    while time.monotonic() < deadline:
        with suppress(OSError, ValueError, TypeError, KeyError, EOFError, AuthenticationError):
            address = json.loads(process_file("json").read_bytes())
            return Client(address["at"], authkey=bytes.fromhex(address["key"]))
        # A new process exits with 0 at once if another one holds the lock.
        if started is None or started.returncode == 0:
            started = _start()
        elif started.returncode is not None:
            break
        check()
        time.sleep(0.02)
    raise ModelError(f"the model process did not start; see {process_file('log')}")


def _start() -> subprocess.Popen[bytes]:
    log = process_file("log")
    environment = {name: value for name, value in os.environ.items() if name != "DOCSHIFT_API_KEY"}
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "docshift.models.process"],
            cwd=log.parent,
            env={**environment, **_ENVIRONMENT, "DOCSHIFT_CACHE_DIR": str(log.parents[1])},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    threading.Thread(target=process.wait, daemon=True).start()
    return process
