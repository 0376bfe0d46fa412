"""Score the summary that the product would write for a function whose real doc is known."""

from typing import NamedTuple

from docshift.comments.doc import Doc
from docshift.errors import SourceError
from docshift.models.interface import Model
from docshift.scores.bleu import is_parroted, smoothed_bleu
from docshift.training.material import Specimen
from docshift.workspace.workspace import Workspace
from docshift.writer.compose import Composer


class Mark(NamedTuple):
    bleu: float
    parroted: bool


def mark(model: Model, workspace: Workspace, specimen: Specimen) -> Mark:
    real = specimen.example
    try:
        parsed, query = specimen.locate()
        near = workspace.root / (real.path if specimen.index is workspace.index else "")
        convention = workspace.convention(near, parsed.language, query.symbol)
        related = [other.example for other in specimen.related()]
        composer = Composer(model, query, parsed.text, convention, related, lambda: None)
        doc, shown = composer.compose(Doc())
    except SourceError:
        return Mark(0.0, False)
    strangers = [example.doc.summary for example in shown if example.name != real.name]
    ours, theirs = doc.summary, real.doc.summary
    return Mark(smoothed_bleu(ours, theirs), is_parroted(ours, theirs, strangers))
