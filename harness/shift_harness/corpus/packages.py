"""The default corpus: pinned PyPI and npm packages, downloaded once and never run."""

import hashlib
import io
import json
import os
import tarfile
import urllib.request
import zipfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.parse import urljoin

from filelock import FileLock

from docshift.cache import cache_folder, digest
from docshift.config import parse_toml
from docshift.errors import describe
from docshift.retrieval.bank.audiences import PUBLIC
from docshift.syntax.languages import language_of
from docshift.workspace.index.store import Progress
from shift_harness.corpus import mine
from shift_harness.corpus.files import read_records, write_new_tree, write_records
from shift_harness.corpus.record import Corpus, Record
from shift_harness.inputs import DataError

_MANIFEST = Path(__file__).with_name("manifest.toml")


@dataclass(frozen=True)
class Package:
    registry: str  # "pypi" or "npm"
    name: str
    version: str
    licence: str
    repo: str  # as `org/repo`
    source: str  # the folder of the archive that people wrote
    role: str  # "train", "tuning" or "held-out"
    sha256: str


def manifest() -> list[Package]:
    return [Package(**entry) for entry in parse_toml(_MANIFEST.read_bytes())["package"]]


def load_packages(packages: Sequence[Package], progress: Progress) -> Corpus:
    corpus = Corpus([])
    with ThreadPoolExecutor(4) as pool:
        roots = pool.map(unpacked, packages)
        for done, (package, root) in enumerate(zip(packages, roots, strict=True), 1):
            corpus.roots[package.repo] = root
            corpus.records += _mined(package, root)
            progress(done, len(packages))
    return corpus


def unpacked(package: Package) -> Path:
    folder = cache_folder("corpus") / digest(package.sha256 + package.source)
    root = folder / package.repo.partition("/")[2]
    with FileLock(f"{folder}.lock"):
        if not root.exists():
            write_new_tree(root, dict(_sources(package, _download(package))))
    return root


def _mined(package: Package, root: Path) -> list[Record]:
    saved = root.parent / f"records-{mine.VERSION}.jsonl"
    with FileLock(f"{root.parent}.lock"):
        if not saved.exists():
            org, repo = package.repo.split("/")
            write_records(mine.mine(root, org, repo), saved)
    train, held_out = package.role == "train", package.role == "held-out"
    return [
        replace(record, train=train, held_out=held_out, audience=PUBLIC)
        for record in read_records(saved)
    ]


def _download(package: Package) -> bytes:
    label = f"{package.name} {package.version}"
    try:
        data = _get(_npm_url(package) if package.registry == "npm" else _pypi_url(package))
    except (OSError, ValueError, LookupError, HTTPException) as error:
        raise DataError(f"cannot download {label}: {describe(error)}") from error
    if hashlib.sha256(data).hexdigest() != package.sha256:
        raise DataError(f"{label} does not match its checksum")
    return data


def _npm_url(package: Package) -> str:
    registry = os.environ.get("NPM_CONFIG_REGISTRY", "https://registry.npmjs.org").rstrip("/")
    return f"{registry}/{package.name}/-/{package.name.rpartition('/')[2]}-{package.version}.tgz"


def _pypi_url(package: Package) -> str:
    index = os.environ.get("PIP_INDEX_URL", "https://pypi.org/simple").rstrip("/")
    page = f"{index}/{package.name}/"
    files = json.loads(_get(page, "application/vnd.pypi.simple.v1+json"))["files"]
    urls = {file["hashes"].get("sha256"): str(file["url"]) for file in files}
    if package.sha256 not in urls:
        raise LookupError("the index has no file with its checksum")
    return urljoin(page, urls[package.sha256])


def _get(url: str, accept: str = "*/*") -> bytes:
    request = urllib.request.Request(url, headers={"Accept": accept})
    with urllib.request.urlopen(request, timeout=180) as response:
        return bytes(response.read())


def _sources(package: Package, data: bytes) -> Iterator[tuple[str, bytes]]:
    """List the source files of an archive. Type declarations would repeat the code's docs."""

    def wanted(name: str) -> bool:
        path = PurePosixPath(name)
        written = language_of(path) and ".d" not in path.suffixes
        return bool(written) and path.is_relative_to(package.source)

    if package.registry == "pypi":
        with zipfile.ZipFile(io.BytesIO(data)) as wheel:
            yield from ((name, wheel.read(name)) for name in wheel.namelist() if wanted(name))
        return
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        for member in archive:
            name = member.name.partition("/")[2]
            if member.isfile() and wanted(name) and (file := archive.extractfile(member)):
                yield name, file.read()
