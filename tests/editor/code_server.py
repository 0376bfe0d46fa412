"""Real VS Code, served on loopback with a profile of its own."""

import json
import os
import re
import secrets
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

QUIET_WORKBENCH = {
    "breadcrumbs.enabled": False,
    "chat.disableAIFeatures": True,
    "editor.fontSize": 14,
    "editor.minimap.enabled": False,
    "editor.occurrencesHighlight": "off",
    "editor.stickyScroll.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "telemetry.telemetryLevel": "off",
    "typescript.disableAutomaticTypeAcquisition": True,
    "window.commandCenter": False,
    "window.title": "${activeEditorShort}${separator}${rootName}",
    "workbench.colorTheme": "Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


class CodeServer:
    def __init__(self, program: str, home: Path) -> None:
        self.home = home
        # Without one, any user of this machine could open a terminal while the test runs.
        self.password = secrets.token_hex(16)
        self._command = [
            program,
            f"--config={home / 'config.yaml'}",
            f"--user-data-dir={home / 'data'}",
            f"--extensions-dir={home / 'extensions'}",
        ]
        self._variables = {
            **os.environ,
            # conda-forge's launcher runs `node` from PATH, and needs the version beside it.
            "PATH": os.pathsep.join([str(Path(program).parent), os.environ["PATH"]]),
            "EXTENSIONS_GALLERY": "{}",
            "PASSWORD": self.password,
            "XDG_DATA_HOME": str(home / "share"),
        }

    def configure(self, machine_settings: dict[str, object]) -> None:
        for scope, settings in (("User", QUIET_WORKBENCH), ("Machine", machine_settings)):
            folder = self.home / "data" / scope
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")

    def install(self, vsix: Path) -> None:
        # The same launcher splits its arguments at spaces, which a checkout's path may have.
        command = [*self._command, f"--install-extension={vsix.name}"]
        subprocess.run(command, cwd=vsix.parent, env=self._variables, check=True, timeout=120)

    @contextmanager
    def serve(self) -> Iterator[str]:
        """Yield the address, then stop the server and everything that it started."""
        options = [
            "--bind-addr=127.0.0.1:0",
            "--disable-proxy",
            "--disable-telemetry",
            "--disable-update-check",
            "--disable-workspace-trust",
        ]
        log = self.home / "code-server.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [*self._command, *options],
                cwd=self.home,
                env=self._variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        try:
            yield _wait_for_address(process, log)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def extension_log(self) -> str:
        logs = self.home.glob("data/logs/**/Docshift.log")
        return "".join(log.read_text(encoding="utf-8") for log in logs)


def _wait_for_address(process: subprocess.Popen[bytes], log: Path) -> str:
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        if match := re.search(r"listening on (http://127\.0\.0\.1:\d+)/", log.read_text()):
            return match[1]
        time.sleep(0.1)
    raise RuntimeError(f"code-server did not start:\n{log.read_text()}")
