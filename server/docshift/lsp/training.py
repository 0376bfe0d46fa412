"""Train the workspace's adapter from the editor, with progress and a way to cancel."""

import json
from pathlib import Path

from lsprotocol import types

from docshift.errors import Cancelled, DocshiftError, describe
from docshift.lsp.buffers import FileArgument
from docshift.lsp.job import Job, in_thread
from docshift.lsp.session import Session

COMMAND = "docshift.trainAdapter"


async def train(ls: Session, at: FileArgument) -> None:
    root = ls.locate(at.uri)[1]
    try:
        async with Job(ls, f"Adapting to {root.name}", measured=True) as job:
            ls.tell(await _follow(root, job))
    except Cancelled:
        ls.tell("training was stopped. Ask again to go on from there.")
    except (DocshiftError, OSError) as error:
        ls.tell(f"no adapter: {describe(error)}", types.MessageType.Warning)
    ls.status_changed()


async def _follow(root: Path, job: Job) -> str:
    # This imports NumPy, which the server otherwise does not need.
    from docshift.adapters.training.worker import start_worker

    with start_worker(root) as worker:
        assert worker.stdout
        try:
            while line := await job.wait(in_thread(worker.stdout.readline)):
                match json.loads(line):
                    case {"progress": [done, total]}:
                        job.report(f"up to {-((done - total) // 60)} min left", 100 * done // total)
                    case {"download": [name, done, total]}:
                        job.downloading(name, done, total)
                    case {"error": reason}:
                        raise DocshiftError(reason)
                    case {"message": message}:
                        return str(message)
        finally:
            worker.kill()  # This is safe, because checkpoints are written atomically.
    raise DocshiftError("training stopped unexpectedly; see the log, and ask again to resume")
