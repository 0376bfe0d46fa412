"""Ask git only questions that run none of a repository's hooks, filters or transports."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from docshift.errors import DocshiftError, describe

_SECONDS = 30
_PROGRAM = "git.exe" if os.name == "nt" else "git"
# Set inside git's hooks, where they would hide the folder asked about.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_VARIABLES = {
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}
# Each turns off a way in which a repository's config makes a reading command run a program.
_SETTINGS = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false")


class GitError(DocshiftError):
    """Git could not answer. The message says why."""


def ask_git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """Give a git command's output, or raise `GitError`."""
    # A relative entry in PATH would let the repository supply git itself.
    entries = [entry for entry in os.get_exec_path() if Path(entry).is_absolute()]
    environment = {
        **{name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES},
        "PATH": os.pathsep.join(entries),
        **_VARIABLES,
    }
    # So would a bare name on Windows, which looks in the current folder first.
    found = (shutil.which(str(Path(each, _PROGRAM))) for each in entries)
    if (program := next(filter(None, found), None)) is None:
        raise GitError("git is not installed")
    settings = (word for setting in _SETTINGS for word in ("-c", setting))
    command = [program, *settings, "-C", str(folder), *arguments]
    try:
        done = subprocess.run(
            command, env=environment, input=stdin, capture_output=True, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise GitError(f"`git {arguments[0]}` took over {_SECONDS} seconds") from error
    except OSError as error:
        raise GitError(f"git cannot be run: {describe(error)}") from error
    if done.returncode:
        raise GitError(_cause(os.fsdecode(done.stderr)) or f"`git {arguments[0]}` failed")
    return done.stdout


def _cause(stderr: str) -> str:
    lines = [line.strip() for line in stderr.splitlines() if line.strip()]
    if remedy := next((line for line in lines if "--add safe.directory" in line), None):
        return f"git refuses a repository that another user owns; if you trust it, run `{remedy}`"
    fatal = [line.removeprefix("fatal: ") for line in lines if line.startswith("fatal: ")]
    return f"git says: {(fatal or lines)[-1]}" if lines else ""


def git(folder: Path, *arguments: str) -> bytes | None:
    """Give a git command's output, or None if it fails or git is missing."""
    try:
        return ask_git(folder, *arguments)
    except GitError:
        return None


def git_text(folder: Path, *arguments: str) -> str:
    return os.fsdecode(git(folder, *arguments) or b"").strip()


def git_fields(folder: Path, command: str, *arguments: str) -> list[str]:
    """Run a command with `-z`, and give the fields that it prints. Raise `GitError` if it fails."""
    return os.fsdecode(ask_git(folder, command, "-z", *arguments)).split("\0")[:-1]


@dataclass(frozen=True)
class Checkout:
    """The files below a folder that git tracks."""

    root: Path
    tracked: frozenset[str]
    sparse: frozenset[str]  # those that a sparse checkout leaves off the disk

    @classmethod
    def read(cls, root: Path) -> "Checkout":
        tagged = git_fields(root, "ls-files", "-t")
        sparse = (entry[2:] for entry in tagged if entry.startswith("S "))
        return cls(root, frozenset(entry[2:] for entry in tagged), frozenset(sparse))

    def has(self, path: str) -> bool:
        return path in self.sparse or os.path.lexists(self.root / path)
