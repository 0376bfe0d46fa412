"""Ask git only questions that run none of a repository's hooks, filters or transports."""

import os
import shutil
import subprocess
from pathlib import Path

from docshift.errors import SettingsError


def git(folder: Path, *arguments: str) -> bytes | None:
    """Give a git command's output, or None if it fails or git is missing."""
    # A relative entry in PATH would let the repository supply git itself.
    entries = [entry for entry in os.get_exec_path() if Path(entry).is_absolute()]
    environment = {
        **{name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES},
        "PATH": os.pathsep.join(entries),
        "GIT_ALLOW_PROTOCOL": "",
    }
    # So would a bare name on Windows, which looks in the current folder first.
    found = (shutil.which(str(Path(each, _PROGRAM))) for each in entries)
    if (program := next(filter(None, found), None)) is None:
        return None
    command = [program, "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=30
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode == 0 else None


_PROGRAM = "git.exe" if os.name == "nt" else "git"
# Set inside git's hooks, where they would hide the folder asked about.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def git_text(folder: Path, *arguments: str) -> str:
    return os.fsdecode(git(folder, *arguments) or b"").strip()


def resolve_commit(folder: Path, ref: str) -> str:
    commit = git_text(folder, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if not commit:
        raise SettingsError(f"{folder}: `{ref}` is not a git commit here")
    return commit


def file_at(path: Path, commit: str) -> bytes | None:
    """Give a file's content at a commit, or None if it was not there."""
    return git(path.parent, "cat-file", "blob", f"{commit}:./{path.name}")
