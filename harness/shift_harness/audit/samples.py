"""The pinned symbols that an audit writes docs for, and the packages that hold them."""

from dataclasses import dataclass
from pathlib import Path

from docshift.workspace.workspace import Workspace
from shift_harness.audit.stored import read_rows
from shift_harness.corpus.applications import Application, applications, files_of
from shift_harness.corpus.packages import Package, manifest, unpacked
from shift_harness.corpus.trees import copied
from shift_harness.domains.masking import open_tree
from shift_harness.inputs import DataError

SAMPLES = ("libraries", "applications")
HALVES = ("tuning", "held-out")
_PINNED = Path(__file__).with_name("samples.jsonl")

Source = Package | Application


@dataclass(frozen=True)
class PinnedSymbol:
    sample: str
    half: str
    package: str  # a library's name in its registry, or an application's `org/repo`
    version: str  # or its commit
    path: str
    name: str  # with its class, as in `Account.withdraw`
    line: int  # of the signature
    kind: str

    @property
    def id(self) -> str:
        return f"{self.package}@{self.version[:12]}/{self.path}:{self.line}"


def pinned(sample: str, half: str) -> list[PinnedSymbol]:
    """List one half of a sample. Any first few are spread evenly over its packages."""
    symbols = read_rows(_PINNED, PinnedSymbol, "a pinned symbol")
    return [each for each in symbols if (each.sample, each.half) == (sample, half)]


def sources(sample: str, half: str) -> dict[tuple[str, str], Source]:
    """Give the packages of one half of a sample, by name and version."""
    if sample == "libraries":
        return {(each.name, each.version): each for each in manifest() if each.role == half}
    return {(each.repo, each.commit): each for each in applications() if each.role == half}


def source_of(symbol: PinnedSymbol) -> Source:
    if source := sources(symbol.sample, symbol.half).get((symbol.package, symbol.version)):
        return source
    raise DataError(f"{symbol.package} {symbol.version} is in the sample but not in the manifest")


def open_source(source: Source, checkouts: Path | None) -> Workspace:
    """Open a package as a workspace. Its files and its index stay in the cache."""
    files = copied(unpacked(source)) if isinstance(source, Package) else files_of(source, checkouts)
    return open_tree(source.repo.partition("/")[2], files)
