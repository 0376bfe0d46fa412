"""Give a workspace its adapter: from the cache if that one is current, or else by training."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from docshift import __version__
from docshift.adapters import store
from docshift.adapters.card import Scope
from docshift.adapters.selection import is_stale, owner, purpose_for
from docshift.adapters.store import Adapter
from docshift.adapters.training.training_run import TrainingRun
from docshift.cache import cache_folder, digest
from docshift.errors import DocshiftError, SettingsError
from docshift.extras import require_torch
from docshift.models import download
from docshift.models.choice import ModelChoice
from docshift.models.process.client import LocalModel
from docshift.workspace.discovery.domain import Domain
from docshift.workspace.index.store import Progress
from docshift.workspace.workspace import Workspace

_FEATURE = "training an adapter"


@dataclass(frozen=True)
class Request:
    scope: Scope = "repo"
    folder: str = "."
    minutes: float = 10
    force: bool = False


@dataclass(frozen=True)
class Outcome:
    adapter: Adapter
    trained: bool

    @property
    def fields(self) -> dict[str, Any]:
        return {"trained": self.trained, **adapter_fields(self.adapter)}

    @property
    def message(self) -> str:
        verdict = self.adapter.card.verdict
        kind = "retrieved examples" if self.adapter.card.source == "retrieved" else "functions"
        state = "switched on" if verdict.active else "left off"
        which = "The new adapter is" if self.trained else "The cached adapter is current, and"
        return (
            f"{which} {state}. On {verdict.held_out} held-out {kind}, BLEU is {verdict.before:.1f}"
            f" without it and {verdict.after:.1f} with it; parroted summaries are"
            f" {verdict.parroted_before} and {verdict.parroted_after}."
        )


def adapter_fields(adapter: Adapter) -> dict[str, Any]:
    card = adapter.card
    return {
        "adapter": adapter.id,
        "active": card.verdict.active,
        **asdict(card.verdict),
        "scope": card.purpose.scope,
        "domain": f"{card.purpose.name}/{card.purpose.folder}".removesuffix("/."),
        "source": card.source,
        "model": card.model,
        "steps": card.steps,
        "created": card.created,
    }


def base_model(choice: ModelChoice, downloading: download.Progress) -> LocalModel:
    if choice.endpoint:
        raise SettingsError("an adapter needs a local model, and DOCSHIFT_ENDPOINT is set")
    model = LocalModel(choice, downloading)
    if model.identity["adapter"]:
        raise SettingsError(f"{choice.model} is an adapter itself; choose its base model")
    return model


def check_request(domain: Domain, request: Request) -> None:
    """Refuse a request that is sure to fail, before the index is built or the model downloaded."""
    if request.scope == "org" and not domain.org_key:
        raise SettingsError("this repository has no remote, and so no org; use --scope repo")
    store.size_limit()  # An invalid limit would otherwise be found only after training.
    if request.force or not store.folders(owner(domain, request.scope)):
        require_torch(_FEATURE)


def adapt(
    workspace: Workspace,
    choice: ModelChoice,
    request: Request,
    progress: Progress,
    downloading: download.Progress,
    warn: Callable[[str], None],
) -> Outcome:
    """Give the cached adapter if it is current, or else train one. Call `check_request` first."""
    model = base_model(choice, downloading)
    weights = Path(model.identity["folder"])
    purpose = purpose_for(workspace.domain, request.scope, request.folder, weights)
    # Only the same release resumes a checkpoint, whose baseline scores depend on the writer's code.
    name = cache_folder("training") / digest(repr((purpose, __version__)))
    checkpoint = name.with_suffix(".safetensors")
    try:
        lock = FileLock(name.with_suffix(".lock")).acquire(blocking=False)
    except Timeout:
        raise DocshiftError("this adapter is being trained already; wait for that run") from None
    with lock:
        cached = [
            each for each in store.stored(warn, purpose.owner) if each.card.purpose == purpose
        ]
        if cached and not (request.force or checkpoint.exists() or is_stale(workspace, cached[0])):
            return Outcome(cached[0], trained=False)
        require_torch(_FEATURE)
        # The folder's name is fixed, so the next run reuses whatever a killed run left.
        name.mkdir(exist_ok=True)
        seconds = 60 * request.minutes
        TrainingRun(workspace, choice, model, purpose, seconds, checkpoint, progress).run(name)
        return Outcome(store.keep(name), trained=True)
