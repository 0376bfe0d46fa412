"""Where the user's model process listens, and how messages to it are written."""

import json
import os
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from docshift import __version__
from docshift.cache import cache_folder, digest
from docshift.extras import has_torch


def process_file(suffix: str) -> Path:
    """Give the process's `json` address, `lock` or `log`.

    Each release has its own process, and so does each choice of visible GPUs. Installs without
    torch have their own too, because a process that they start cannot serve the others.
    """
    gpus = os.environ.get("CUDA_VISIBLE_DEVICES")
    parts = ["model", __version__, gpus and digest(gpus), "" if has_torch() else "plain"]
    return cache_folder("process") / f"{'-'.join(filter(None, parts))}.{suffix}"


def send(connection: Connection, message: dict[str, Any]) -> None:
    connection.send_bytes(json.dumps(message).encode())


def receive(connection: Connection) -> dict[str, Any]:
    return dict(json.loads(connection.recv_bytes()))
