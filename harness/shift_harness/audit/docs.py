"""One doc of an audit, and how a run's log holds it."""

from dataclasses import asdict, dataclass, field, replace

from shift_harness.audit.samples import PinnedSymbol
from shift_harness.audit.sentences import Sentence
from shift_harness.inputs import DataError
from shift_harness.runs.log import Run, Sample

FORMAT_VERSION = 1  # of the `details` of an audit's samples


@dataclass(frozen=True)
class AuditedDoc:
    symbol: PinnedSymbol
    language: str
    code: str
    file: str  # relative to the cache's folder
    seconds: float = 0
    cached: bool = False  # whether an answer came from the cache, which makes `seconds` too low
    declined: str | None = None  # the reason
    text: str = ""  # as it would be written to the file
    sentences: list[Sentence] = field(default_factory=list)
    real_summary: str = ""  # This and the rest are for libraries only.
    nearest_summary: str = ""
    differs: list[str] = field(default_factory=list)  # the parts of the convention that do

    @property
    def summary(self) -> str:
        """The first sentence, which is the one that BLEU scores."""
        return next((each.text for each in self.sentences if each.section == "summary"), "")

    def as_sample(self) -> Sample:
        details, symbol = asdict(self), self.symbol
        names = symbol.id, "summarize", "docshift", symbol.package, symbol.id, symbol.name
        texts = details.pop("language"), details.pop("code"), details.pop("real_summary")
        return Sample(*names, *texts, self.summary, details=details)


def read_docs(run: Run) -> list[AuditedDoc]:
    if run.settings().get("audit") != FORMAT_VERSION:
        raise DataError(f"{run.folder}: holds no audit of format {FORMAT_VERSION}")
    try:
        return list(map(_doc_of, run.samples()))
    except TypeError as error:
        raise DataError(f"{run.folder}: its log is damaged; write the docs again") from error


def _doc_of(sample: Sample) -> AuditedDoc:
    texts = {"language": sample.language, "code": sample.source, "real_summary": sample.reference}
    doc = AuditedDoc(**dict(sample.details, **texts))
    sentences = [Sentence(**each) for each in sample.details.get("sentences", ())]
    return replace(doc, symbol=PinnedSymbol(**sample.details["symbol"]), sentences=sentences)
