"""Adapt a workspace in a process of its own, so that the language server never loads torch.

It writes a JSON object a line: `download` or `progress` as it goes, then `message` or `error`. If
the server has exited, the next write fails and ends this process.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from docshift.adapters.training.adapt import Request, adapt, check_request
from docshift.cache import cache_folder
from docshift.errors import EXPECTED, describe
from docshift.models.choice import choose_model
from docshift.models.process.priority import LOWEST, lower_priority
from docshift.workspace.workspace import Workspace


def start_worker(root: Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "docshift.adapters.training.worker", str(root)],
        cwd=cache_folder("training"),
        env={**os.environ, "DOCSHIFT_CACHE_DIR": str(cache_folder("training").parent)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def main() -> None:
    channel = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # What libraries print goes to stderr, and not among the JSON lines.

    def send(**fields: Any) -> None:
        channel.write(json.dumps(fields) + "\n")

    lower_priority(LOWEST)
    try:
        workspace = Workspace(Path(sys.argv[1]))
        check_request(workspace.domain, Request())
        workspace.refresh()
        outcome = adapt(
            workspace,
            choose_model(),
            Request(),
            lambda *seconds: send(progress=seconds),
            lambda *state: send(download=state),
            print,
        )
        send(message=outcome.message)
    except EXPECTED as error:
        send(error=describe(error))


if __name__ == "__main__":
    main()
