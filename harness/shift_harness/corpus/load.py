"""Load the sources that a user names, and join them into one corpus."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from docshift.errors import SettingsError, describe
from docshift.models.download import download_snapshot
from docshift.retrieval.bank.audiences import NOBODY
from docshift.workspace.discovery.domain import detect_domain, find_root
from docshift.workspace.discovery.scan import scan
from docshift.workspace.index.store import Progress
from shift_harness.corpus.files import SUFFIXES, read_records
from shift_harness.corpus.mine import mine
from shift_harness.corpus.packages import load_packages, manifest
from shift_harness.corpus.record import Corpus
from shift_harness.inputs import DataError

DEFAULT = "default"
HUB = "hub:"


def load_corpus(sources: Sequence[str], progress: Progress = lambda *_: None) -> Corpus:
    """Join the default corpus, checkouts, data files, folders of them, and `hub:DATASET/FOLDER`."""
    corpus = Corpus([])
    for source in (each for named in sources for each in _checkouts_in(named)):
        if source == DEFAULT:
            part = load_packages(manifest(), progress)
        else:
            part = _from_hub(source) if source.startswith(HUB) else _from_disk(Path(source))
        if not part.records and source in sources:
            raise DataError(f"{source}: holds no documented function")
        for repo, root in part.roots.items():
            if corpus.roots.setdefault(repo, root) != root:
                raise SettingsError(f"{root} and {corpus.roots[repo]} are both {repo}")
        corpus.records += part.records
    corpus.records = list(dict.fromkeys(corpus.records))
    return corpus


def _checkouts_in(source: str) -> list[str]:
    """A folder that only holds checkouts stands for all of them."""
    if source == DEFAULT or Path(source, ".git").exists():
        return [source]
    return sorted(str(git.parent) for git in Path(source).glob("*/.git")) or [source]


def _from_disk(path: Path) -> Corpus:
    if not path.exists():
        raise SettingsError(f"{path}: no such file or folder")
    if path.is_file():
        return Corpus(list(read_records(path)))
    root = find_root(path.resolve(), path.resolve())
    domain = detect_domain(root)
    mined = mine(root, domain.org, domain.repo, path.resolve())
    records = [replace(record, audience=domain.org_key or NOBODY) for record in mined]
    if records or (path / ".git").exists() or any(scan(root, within=path.resolve())):
        # A checkout with no records has no audience. Its root is left out, or its files could
        # be taken for those of a public repository of the same name.
        return Corpus(records, {f"{domain.org}/{domain.repo}": root} if records else {})
    return _from_data_folder(path)


def _from_data_folder(folder: Path) -> Corpus:
    files = sorted(file for file in folder.rglob("*") if file.name.lower().endswith(SUFFIXES))
    # Text files are lists of URLs only where nothing else is: otherwise they are notes.
    files = [file for file in files if file.suffix.lower() != ".txt"] or files
    return Corpus([record for file in files for record in read_records(file)])


def _from_hub(source: str) -> Corpus:
    dataset, _, folder = source.removeprefix(HUB).rpartition("/")
    if "/" not in dataset:
        example = f"{HUB}code-search-net/code_search_net/javascript"
        raise SettingsError(f"{source}: name a dataset and a folder of it, as in {example}")
    try:
        root = download_snapshot(dataset, repo_type="dataset", allow_patterns=f"{folder}/*")
    except Exception as error:
        raise DataError(f"{source}: {describe(error)}") from error
    return _from_data_folder(Path(root, folder))
