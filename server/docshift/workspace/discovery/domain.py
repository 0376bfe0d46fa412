"""Which org, repository and folder a path belongs to."""

import os
import re
import tempfile
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from docshift.syntax.encoding import stored_path
from docshift.workspace.discovery.git import GitError, ask_git, git_text

PROJECT_FILES = (
    "docshift.toml",
    "pyproject.toml",
    "package.json",
    "setup.py",
    "setup.cfg",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "Gemfile",
    "composer.json",
)
# Any credential ends at the last `@`, and is dropped.
_URL = re.compile(r"(?!file:)[a-z][\w+]*://(?:.*@)?(\[.*?\]|[^/:]+)(?::\d*)?/([^?#]+).*", re.I)
_SCP = re.compile(r"(?:[^/]*@)?(\[.*?\]|[^/:\\]{2,}):(?!//)(.+)")


@dataclass(frozen=True)
class Domain:
    root: Path
    org: str
    repo: str
    host: str = ""  # empty without a remote
    warnings: tuple[str, ...] = ()

    @property
    def org_key(self) -> str:
        """Repositories with the same key share examples. An empty key shares with none."""
        return f"{self.host}/{self.org}".lower() if self.host else ""

    def folder(self, path: Path) -> str:
        """Give the folder of a path, as the index holds it."""
        folder = path if path.is_dir() else path.parent
        return stored_path(folder.relative_to(self.root).as_posix())


def is_common_folder(folder: Path) -> bool:
    """Whether a folder holds unrelated things, so that its subfolders are not one project."""
    common = (Path.home().resolve(), Path(tempfile.gettempdir()).resolve())
    return any(each.is_relative_to(folder) for each in common) or folder == folder.parent


def find_root(path: Path, opened: Path | None = None) -> Path:
    """Find the top of the project that holds a resolved path, within a folder that was opened."""
    start = path if path.is_dir() else path.parent
    folders = list(takewhile(lambda folder: not is_common_folder(folder), [start, *start.parents]))
    for markers in ((".git",), PROJECT_FILES):
        for folder in folders:
            if any((folder / marker).exists() for marker in markers):
                return folder
    top = opened if opened in folders and opened else start
    while top.parent in folders and (top.parent / "__init__.py").exists():
        top = top.parent
    return top


def repository_root(folder: Path) -> Path | None:
    """Find the top of the git checkout that holds a folder, without asking git."""
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def detect_domain(root: Path) -> Domain:
    if not (root / ".git").exists():
        return Domain(root, "local", root.name or "root")
    try:
        remotes = os.fsdecode(ask_git(root, "remote", "-v"))
    except GitError as error:
        warning = f"{root}: the org is unknown, so its examples and adapters are not used: {error}"
        return Domain(root, "unknown", root.name, warnings=(warning,))
    listed = re.findall(r"(?m)^(\S+)\t(.*) \(fetch\)", remotes)
    # A fork takes the org of its upstream, whose conventions it follows.
    for _, url in sorted(listed, key=lambda pair: (pair[0] != "upstream", pair[0] != "origin")):
        if remote := parse_remote(url):
            host, org, repo = remote
            return Domain(root, org, repo, host)
    # A worktree is named after the checkout it belongs to.
    common = (root / (git_text(root, "rev-parse", "--git-common-dir") or ".git")).resolve()
    name = common.parent.name if common.name == ".git" else common.name.removesuffix(".git")
    return Domain(root, "local", name)


def parse_remote(url: str) -> tuple[str, str, str] | None:
    """Give a remote's host, org and repository, or None for a local path."""
    match = _URL.fullmatch(url) or _SCP.fullmatch(url)
    if match is None:
        return None
    host = re.sub(r"^(www|ssh|altssh|vs-ssh)\.(?=.*\.)", "", match[1].lower())
    steps = [unquote(step) for step in match[2].split("/") if step]
    if not steps:
        return None
    repo = steps.pop().removesuffix(".git")
    if host.endswith(".visualstudio.com"):
        return "dev.azure.com", host.partition(".")[0], repo
    # Azure DevOps and Bitbucket Server put a fixed word before the org.
    if len(steps) > 1 and steps[0] in ("v3", "scm"):
        del steps[0]
    host = "dev.azure.com" if host == "visualstudio.com" else host
    return host, steps[0].lstrip("~") if steps else host, repo
