"""Score the summary that the product would write for a function whose real doc is known."""

from typing import NamedTuple

from docshift.adapters.training.dataset import Sample
from docshift.analysis.evidence import Evidence
from docshift.analysis.function_facts import facts_of
from docshift.comments.doc import Doc
from docshift.errors import SourceError
from docshift.models.interface import Model, never_cancelled
from docshift.scores.bleu import is_parroted, smoothed_bleu
from docshift.verify.subject import Subject
from docshift.workspace.workspace import Workspace
from docshift.writer.generator import DocRequest, only
from docshift.writer.slot_generator import SlotGenerator


class SampleScore(NamedTuple):
    bleu: float
    parroted: bool


def evaluate(model: Model, workspace: Workspace, sample: Sample) -> SampleScore:
    real = sample.example
    try:
        parsed, query = sample.locate()
        near = workspace.root / (real.path if sample.index is workspace.index else "")
        convention = workspace.convention(near, parsed.language, query.symbol)
        related = [other.example for other in sample.related()]
        facts = facts_of(parsed, query.symbol)
        subject = Subject(query.symbol, parsed.language, query.path, parsed.text, facts, Evidence())
        request = DocRequest(subject, convention, related, Doc())
        result = only(SlotGenerator(model).docs([request], never_cancelled))
    except SourceError:
        return SampleScore(0.0, False)
    unrelated = [example.doc.summary for example in result.examples if example.name != real.name]
    ours, theirs = result.content.summary, real.doc.summary
    return SampleScore(smoothed_bleu(ours, theirs), is_parroted(ours, theirs, unrelated))
