"""Applications on GitHub, each at a pinned commit, fetched once and never run."""

import io
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from docshift.cache import cache_folder, digest
from docshift.config import parse_toml
from docshift.errors import SettingsError, describe
from docshift.syntax.limits import MAX_BYTES
from docshift.workspace.discovery.git import GitError, ask_git, git_fields
from shift_harness.corpus.files import write_new_tree
from shift_harness.corpus.trees import Files
from shift_harness.inputs import DataError

_MANIFEST = Path(__file__).with_name("applications.toml")
_FETCH_SECONDS = 600


@dataclass(frozen=True)
class Application:
    repo: str  # as `org/repo`
    commit: str
    licence: str
    folder: str  # of the repository, which is opened as the workspace
    family: str  # the family of languages that it is written in
    role: str  # "tuning" or "held-out"

    @property
    def name(self) -> str:
        return self.repo.partition("/")[2]


def applications() -> list[Application]:
    return [Application(**entry) for entry in parse_toml(_MANIFEST.read_bytes())["application"]]


def files_of(application: Application, checkouts: Path | None) -> Files:
    """Give an application's text files: from the cache, a clone in `checkouts`, or GitHub."""
    folder = cache_folder("corpus") / digest(application.commit + application.folder)
    root = folder / application.name
    with FileLock(f"{folder}.lock"):
        if not root.exists():
            files = _from_clone(application, checkouts) if checkouts else _fetched(application)
            write_new_tree(root, files)
    paths = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def _from_clone(application: Application, checkouts: Path) -> Files:
    clone = checkouts / application.name
    if not clone.is_dir():
        raise SettingsError(f"{clone}: no such folder; clone {application.repo} there")
    try:
        return _committed(application, clone)
    except GitError as error:
        wanted = f"commit {application.commit} of {application.repo}"
        raise DataError(f"{clone}: cannot read {wanted}; fetch it there ({error})") from error


def _fetched(application: Application) -> Files:
    """Fetch the one commit into a bare repository, so that no hook or filter runs."""
    url = f"https://github.com/{application.repo}.git"
    with tempfile.TemporaryDirectory() as scratch:
        ask_git(Path(scratch), "init", "--bare", "--template=")
        command = ["git", f"--git-dir={scratch}", "-c", f"core.hooksPath={os.devnull}", "fetch"]
        try:
            subprocess.run(
                [*command, "--quiet", "--depth=1", "--no-auto-gc", url, application.commit],
                cwd=scratch,
                env={**os.environ, "GIT_TERMINAL_PROMPT": "0"},
                capture_output=True,
                timeout=_FETCH_SECONDS,
                check=True,
            )
        except subprocess.SubprocessError as error:
            said = os.fsdecode(getattr(error, "stderr", None) or b"").strip().partition("\n")[0]
            advice = "--checkouts takes it from a local clone"
            raise DataError(f"cannot fetch {url}: {said or describe(error)}; {advice}") from error
        return _committed(application, Path(scratch))


def _committed(application: Application, repository: Path) -> Files:
    """Read the commit's own objects, whatever is checked out. Links and binaries are left out."""
    tree = f"{application.commit}:{application.folder.removeprefix('.')}"
    blobs = {}
    for entry in git_fields(repository, "ls-tree", "-r", "--long", "--full-tree", tree):
        details, _, path = entry.partition("\t")
        mode, _, blob, size = details.split()
        if mode.startswith("100") and not (size.isdecimal() and int(size) > MAX_BYTES):
            blobs[path] = blob
    wanted = "".join(f"{blob}\n" for blob in blobs.values()).encode()
    stream, files = io.BytesIO(ask_git(repository, "cat-file", "--batch", stdin=wanted)), {}
    for path in blobs:
        # Each object is a line that ends with its size, then its bytes and a newline.
        if not (length := stream.readline().split()[-1]).isdigit():
            raise GitError(f"{path} is missing")
        if b"\0" not in (data := stream.read(int(length) + 1)[:-1]):
            files[path] = data
    return files
