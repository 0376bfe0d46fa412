"""Start real VS Code on a folder, with the packaged extension or without it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from editor.code_server import CodeServer
from editor.vsix import build_vsix
from editor.workbench import Workbench, open_workbench
from support import DOCSHIFT, require


@contextmanager
def running_vscode(home: Path, folder: Path, with_docshift: bool = True) -> Iterator[Workbench]:
    code_server, chromium, npm = map(require, ["code-server", "chromium", "npm"])
    vscode = CodeServer(code_server, home)
    vscode.configure({"docshift.serverPath": DOCSHIFT})
    if with_docshift:
        vscode.install(build_vsix(npm))
    with (
        vscode.serve() as address,
        open_workbench(chromium, address, vscode.password, folder) as workbench,
    ):
        yield workbench
    print(vscode.extension_log())  # pytest shows this when the test has failed.
