"""A stand-in for the model process, whose every answer the test gives or holds back."""

import asyncio
import json
import queue
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener

from docshift.models.process.address import process_file, receive, send
from support import make_tree

_SECONDS = 60


@dataclass
class Fill:
    request: dict
    connection: Connection

    @property
    def symbol(self):
        """The name whose summary is asked for."""
        return re.match(r"What `(.+)`", self.request["slots"][0]["cue"])[1]

    def answer(self):
        texts = [" Turn the wheel.\n"] * len(self.request.get("slots", ()))
        with self.connection:
            send(self.connection, {"result": texts})

    async def is_cancelled(self, seconds=_SECONDS):
        return await asyncio.to_thread(self.connection.poll, seconds)


class ScriptedProcess:
    def __init__(self):
        self.fills = queue.Queue()

    async def next(self):
        return await asyncio.to_thread(self.fills.get, timeout=_SECONDS)

    async def answer(self, count):
        """Answer the next requests, and give their symbols."""
        symbols = []
        for _ in range(count):
            fill = await self.next()
            symbols.append(fill.symbol)
            fill.answer()
        return symbols


@contextmanager
def scripted_process(folder, monkeypatch, loaded=False):
    """Serve the current cache, and choose an empty model. Nothing is downloaded."""
    model = make_tree(folder / "model", {"model.safetensors": ""})
    monkeypatch.setenv("DOCSHIFT_MODEL", str(model))
    monkeypatch.setenv("HF_HUB_CACHE", str(folder / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    process, key, ended = ScriptedProcess(), b"key", threading.Event()
    replies = {"lanes": [2], **({"warm_up": []} if loaded else {})}

    def accept():
        while not ended.is_set():
            with suppress(AuthenticationError, EOFError, OSError):
                connection = listener.accept()
                if (request := receive(connection))["call"] in replies:
                    with connection:
                        send(connection, {"result": replies[request["call"]]})
                else:
                    process.fills.put(Fill(request, connection))

    with Listener(authkey=key) as listener:
        address = {"at": listener.address, "key": key.hex()}
        process_file("json").write_text(json.dumps(address))
        threading.Thread(target=accept, daemon=True).start()
        try:
            yield process
        finally:
            ended.set()
            with suppress(OSError):
                Client(listener.address).close()  # This ends the wait in `accept`.
