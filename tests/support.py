"""Helpers that many tests share."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
import pytest

from docshift.engine import Engine
from docshift.models.choice import ModelChoice
from docshift.models.process.address import process_file
from docshift.syntax.languages import language_of
from docshift.syntax.parse import Parsed
from docshift.syntax.source import read_source
from docshift.workspace.document import Document
from docshift.workspace.index.ledger import Ledger
from docshift.workspace.workspace import Workspace
from docshift.writer.docs.prompt import DETAIL_SLOT
from docshift.writer.edits import apply

DOCSHIFT = shutil.which("docshift", path=str(Path(sys.executable).parent))
HARNESS = shutil.which("shift-harness", path=str(Path(sys.executable).parent))
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


class FakeModel:
    """Answers each cue with a fixed text, adds no second sentence, and keeps the prompts."""

    def __init__(self, *summaries, entry="Some value."):
        self.summaries = list(summaries or ["Frobnicate it."])
        self.entry = entry
        self.prompts = []
        self.slots = []

    def fill(self, prefix, slots, check):
        self.slots += slots
        self.prompts.append(prefix)
        return [f" {self._answer(slot.cue)}\n" for slot in slots]

    def _answer(self, cue):
        if cue.startswith(DETAIL_SLOT.cue):
            return ""
        if not cue.startswith("What"):
            return self.entry
        return self.summaries.pop(0) if len(self.summaries) > 1 else self.summaries[0]


def dedent(text):
    return textwrap.dedent(text).lstrip("\n")


def parse(source, suffix=".py"):
    return Parsed(dedent(source), language_of(Path("file" + suffix)))


def find(parsed, name):
    return next(s for s in parsed.documentable if name in (s.name, s.qualified_name))


def make_tree(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(
            content if isinstance(content, bytes) else dedent(content).encode()
        )
    return root.resolve()


def documented_module(noun, count, first=0):
    verbs = ["open", "close", "paint", "weigh", "move", "clean", "count", "sell", "mend", "test"]
    return "".join(
        f'def {verbs[n % 10]}_{noun}_{n}({noun}):\n    """{verbs[n % 10].title()} the {noun}'
        f' in room {n}."""\n    return {noun}.{verbs[n % 10]}({n})\n\n\n'
        for n in range(first, first + count)
    )


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    command = ["git", "-C", folder, *identity, "-c", "protocol.file.allow=always", *arguments]
    subprocess.run(command, check=True, capture_output=True)


def make_repo(root, files, remote=None):
    root = make_tree(root, {"README": "", **files})
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    if remote:
        git(root, "remote", "add", "origin", remote)
    return root


def open_workspace(root):
    workspace = Workspace(root.resolve())
    workspace.refresh()
    return workspace


def doc_writer(root, path, name, model=None):
    """Give a file's writer, and the symbol of that name."""
    source = read_source(root / path)
    document = Document(open_workspace(root), source.path, source.parsed, source.encoding)
    engine = Engine(ModelChoice("fake", "cpu"), model or FakeModel())
    return engine.docs(document), find(source.parsed, name)


def draft(root, path, name, model=None):
    writer, symbol = doc_writer(root, path, name, model)
    return writer.draft(symbol)


def retrieved(root, path, name):
    """Give every example that a prompt could show."""
    writer, symbol = doc_writer(root, path, name)
    return writer.examples(symbol)


def document(root, path, name, model=None):
    """Document one symbol on disk, and give the file's new text."""
    source = read_source(root / path)
    edit = draft(root, path, name, model).edit
    result = apply(source.parsed, [edit])
    Ledger().record([(edit.symbol.qualified_name, edit.content)])
    source.replace(result.text)
    return result.text


def run_docshift(*arguments, cwd=None, **variables):
    command = [DOCSHIFT, *map(str, arguments)]
    environment = {**os.environ, **variables}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def run_harness(*arguments, cwd=None, **variables):
    command, environment = [HARNESS, *map(str, arguments)], {**os.environ, **variables}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def hide_torch(folder, monkeypatch):
    """Make the `torch` extra's packages absent from every process that the test starts."""
    hiding = "import sys\nsys.modules |= dict.fromkeys(['torch', 'transformers', 'peft'])\n"
    make_tree(folder, {"sitecustomize.py": hiding})
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def model_process():
    with suppress(OSError, psutil.Error):
        process = psutil.Process(json.loads(process_file("json").read_text())["pid"])
        if "docshift.models.process" in process.cmdline():
            return process
    return None


def stop_model_process():
    """Kill the processes of this test's cache, including any that has no address yet."""
    log = process_file("log")
    for process in psutil.process_iter() if log.exists() else ():
        with suppress(psutil.Error):
            if process.cwd() == str(log.parent) and "docshift.models.process" in process.cmdline():
                process.kill()
                wait_until(partial(_has_exited, process))


def _has_exited(process):
    """An orphan may stay a zombie. It keeps its lock until its last thread has ended."""
    return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


def require(program):
    """Give a program's path. CI installs every one, so there a missing one is a failure."""
    if path := shutil.which(program):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not on PATH")
