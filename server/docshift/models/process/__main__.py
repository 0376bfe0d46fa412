"""The model process: one for each user, shared by every editor and command, and never online."""

import json
import os
import secrets
import threading
import time
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Listener

from filelock import FileLock, Timeout

from docshift.atomic import replacing
from docshift.models.process.address import process_file
from docshift.models.process.host import Host
from docshift.models.process.priority import lower_priority

_IDLE_SECONDS = 600


def _accept(listener: Listener, host: Host) -> None:
    while True:
        with suppress(AuthenticationError, EOFError, ConnectionError):
            connection = listener.accept()
            host.last_used = time.monotonic()
            threading.Thread(target=host.serve, args=(connection,), daemon=True).start()


def main() -> None:
    os.umask(0o077)
    lower_priority(5)
    idle = float(os.environ.get("DOCSHIFT_IDLE_SECONDS") or _IDLE_SECONDS)
    key, address = secrets.token_bytes(32), process_file("json")
    # A process that waited for the lock could take over later, with nobody to serve.
    with suppress(Timeout), FileLock(process_file("lock"), blocking=False):
        # This is a named pipe, or a socket in a temporary folder that only this user can enter.
        listener, host = Listener(authkey=key, backlog=32), Host()
        with replacing(address) as scratch:
            fields = {"at": listener.address, "key": key.hex(), "pid": os.getpid()}
            scratch.write_text(json.dumps(fields))
        threading.Thread(target=_accept, args=(listener, host), daemon=True).start()
        while host.scheduler.busy or time.monotonic() - host.last_used < idle:
            time.sleep(min(idle / 4, 30))
        address.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
