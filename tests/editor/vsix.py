"""The packaged extension, rebuilt when it is older than what goes into it."""

import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
EXTENSION = PROJECT / "vscode-extension"
SOURCES = [
    "pyproject.toml",
    "server/**/*.py",
    "server/**/*.scm",
    "vscode-extension/*.json",
    "vscode-extension/README.md",
    "vscode-extension/scripts/*",
    "vscode-extension/src/*",
]


def build_vsix(npm: str) -> Path:
    vsix = EXTENSION / "docshift.vsix"
    if _is_stale(vsix, SOURCES):
        installed = EXTENSION / "node_modules" / ".package-lock.json"
        if _is_stale(installed, ["vscode-extension/package-lock.json"]):
            subprocess.run([npm, "ci"], cwd=EXTENSION, check=True)
        variables = {"PYTHON": sys.executable, **os.environ}
        subprocess.run([npm, "run", "package"], cwd=EXTENSION, env=variables, check=True)
    return vsix


def _is_stale(product: Path, patterns: list[str]) -> bool:
    newest = max(file.stat().st_mtime for pattern in patterns for file in PROJECT.glob(pattern))
    return not product.exists() or product.stat().st_mtime < newest
