"""Say why a workspace's cached adapters are not in use."""

from pathlib import Path, PurePosixPath

from docshift.adapters.card import Card
from docshift.adapters.selection import owner, purpose_for
from docshift.adapters.store import stored
from docshift.errors import Cancelled
from docshift.models.choice import ModelChoice
from docshift.models.download import locate_with_adapter, never_download
from docshift.workspace.discovery.domain import Domain


def why_unused(domain: Domain, path: Path, choice: ModelChoice) -> str | None:
    """Give a sentence for each adapter of the repository or its org. Call it if none is in use."""
    owners = filter(None, (owner(domain, "repo"), domain.org_key))
    # Choosing an adapter has already warned of the damaged ones.
    adapters = [each for name in owners for each in stored(lambda _: None, name)]
    sentences = (f"{each.id} {_reason(each.card, domain, path, choice)}." for each in adapters)
    return " ".join(sentences) or None


def _reason(card: Card, domain: Domain, path: Path, choice: ModelChoice) -> str:
    theirs = card.purpose
    other_model = f"was trained on {card.model}; choose that model, or run `docshift adapt`"
    if not card.verdict.active:
        return "is switched off, because it did not improve the held-out summaries"
    if not PurePosixPath(domain.folder(path)).is_relative_to(theirs.folder):
        return f"is only for the folder {theirs.folder}"
    if choice.endpoint:
        return "needs a local model, and an endpoint is set"
    try:
        model, named = locate_with_adapter(choice.model, never_download)
    except Cancelled:
        return "needs its model to be downloaded" if card.model == choice.model else other_model
    if named:
        return "gives way to the adapter that is named as the model"
    if theirs.revision == purpose_for(domain, theirs.scope, theirs.folder, model).revision:
        return "was trained for another release's prompts; run `docshift adapt`"
    if card.model == choice.model:
        return f"was trained on another revision of {card.model}; run `docshift adapt`"
    return other_model
