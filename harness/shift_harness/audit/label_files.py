"""Labels on disk: those that come with Docshift, and the user's own."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock

from docshift.cache import cache_folder, digest
from shift_harness.audit.samples import PinnedSymbol
from shift_harness.audit.sentences import Key, Sentence
from shift_harness.audit.stored import read_rows, write_rows

LABELS = ("false", "empty", "informative")
SHIPPED = Path(__file__).with_name("labels")


@dataclass(frozen=True)
class Label:
    sentence: Sentence
    label: str  # one of `LABELS`
    by: str
    reason: str = ""


def load_labels(own: Path) -> dict[Key, Label]:
    """Read the shipped labels, and the user's, which win. `own` is a file or a folder."""
    own_files = sorted(own.glob("*.jsonl")) if own.is_dir() else [own]
    files = [*sorted(SHIPPED.glob("*.jsonl")), *own_files]
    return {key: label for file in files for key, label in _read(file).items()}


def file_for(symbol: PinnedSymbol, own: Path) -> Path:
    """A folder has one file for each half of each sample, so held-out labels can go unread."""
    return own / f"{symbol.sample}-{symbol.half}.jsonl" if own.is_dir() else own


def save_labels(labels: Iterable[Label], file: Path) -> None:
    """Add labels to a file, in sorted order. Several labellers may do so at once."""
    file = file.resolve()
    with FileLock(cache_folder("answers") / f"{digest(str(file))}.lock"):
        merged = _read(file) | {each.sentence.key: each for each in labels}
        write_rows(file, (row_of(merged[key]) for key in sorted(merged)))


def row_of(label: Label) -> dict[str, str]:
    row = asdict(label.sentence) | {"label": label.label, "by": label.by, "reason": label.reason}
    return {name: value for name, value in row.items() if value}


def _read(file: Path) -> dict[Key, Label]:
    labels = read_rows(file, _label, "a label") if file.exists() else ()
    return {each.sentence.key: each for each in labels}


def _label(label: str, by: str, reason: str = "", **sentence: str) -> Label:
    texts = by, reason, *sentence.values()
    if label not in LABELS or not all(isinstance(text, str) for text in texts):
        raise ValueError(label)
    return Label(Sentence(**sentence), label, by, reason)
