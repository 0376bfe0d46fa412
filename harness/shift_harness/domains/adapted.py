"""Train a repository's adapter as `docshift adapt` does, but blind to the functions under test."""

from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from docshift.cache import cache_folder, digest
from docshift.models.card import CARD, Verdict, read_card
from docshift.models.choice import ModelChoice
from docshift.training.adapt import base_model
from docshift.training.adaptation import Adaptation
from docshift.workspace.index import EXAMPLES
from docshift.workspace.workspace import Workspace
from docshift.writer.adapters import purpose
from shift_harness.corpus.trees import file_of
from shift_harness.domains.cell import Work
from shift_harness.runs.answers import code_digest


def adapted_choice(work: Work, workspace: Workspace) -> tuple[ModelChoice, Verdict]:
    """Give the model that the product would then use: with the adapter only if it passed."""
    choice, minutes = work.shared.choice, work.shared.protocol.minutes
    model = base_model(choice, lambda *_: None)
    aim = purpose(workspace.domain, "repo", ".", Path(model.identity["folder"]))
    splits = (each for each in work.shared.splits if each.seed == work.cell.split.seed)
    tested = {(file_of(r), r.name.rpartition(".")[2]) for split in splits for r in split.queries}
    rows = workspace.index.database.rows(f"SELECT key, path, name FROM {EXAMPLES}")
    withheld = {key for key, path, name in rows if (path, name) in tested or (path, "") in tested}
    folder = cache_folder("starts") / digest(repr((aim, sorted(withheld), minutes, code_digest())))
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / CARD).exists():
            folder.mkdir(exist_ok=True)
            checkpoint = folder.with_suffix(".safetensors")
            Adaptation(
                workspace, choice, model, aim, 60 * minutes, checkpoint, lambda *_: None, withheld
            ).run(folder)
    verdict = read_card(folder).verdict
    return replace(choice, model=str(folder)) if verdict.active else choice, verdict
