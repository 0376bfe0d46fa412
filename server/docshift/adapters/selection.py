"""Choose the cached adapter for a file, and tell whether the docs have changed since training."""

import heapq
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from docshift.adapters.card import Purpose, Scope
from docshift.adapters.store import Adapter, revision, stored
from docshift.cache import digest
from docshift.errors import Cancelled
from docshift.models.choice import ModelChoice
from docshift.models.download import locate_with_adapter, never_download
from docshift.workspace.discovery.domain import Domain
from docshift.workspace.index import queries
from docshift.workspace.index.store import Index
from docshift.workspace.workspace import Workspace
from docshift.writer.docs.prompt import PROMPT_FORMAT

MIN_DOCS = 40  # Fewer are not enough both to train an adapter and to evaluate it.
_SAMPLE_SIZE = 256  # digests of docs that a card keeps
_DRIFT = 0.2  # An adapter is stale once this share of docs was added, removed or reworded.


def owner(domain: Domain, scope: Scope) -> str:
    """Name the repository or org of an adapter. Without a remote there is no org."""
    if scope == "org":
        return domain.org_key
    if domain.host:
        return f"{domain.org_key}/{domain.repo.lower()}"
    return f"local/{domain.repo}@{digest(str(domain.root))[:8]}"


def purpose_for(domain: Domain, scope: Scope, folder: str, model: Path) -> Purpose:
    folder = folder if scope == "folder" else "."
    return Purpose(scope, owner(domain, scope), folder, revision(model), PROMPT_FORMAT)


def closest(
    domain: Domain, path: Path, choice: ModelChoice, warn: Callable[[str], None]
) -> Adapter | None:
    """Give the active adapter of the innermost folder, or else the repository's, or the org's."""
    owners = filter(None, () if choice.endpoint else (owner(domain, "repo"), domain.org_key))
    active = [each for name in owners for each in stored(warn, name) if each.card.verdict.active]
    if not active:
        return None
    try:
        model, chosen = locate_with_adapter(choice.model, never_download)
    except Cancelled:
        return None
    folder = PurePosixPath(domain.folder(path))
    wanted = [purpose_for(domain, "folder", str(each), model) for each in (folder, *folder.parents)]
    wanted += [purpose_for(domain, "repo", ".", model), purpose_for(domain, "org", ".", model)]
    matching = (each for purpose in wanted for each in active if each.card.purpose == purpose)
    return None if chosen else next(matching, None)  # An adapter that the user named wins.


def indexes(workspace: Workspace, purpose: Purpose) -> list[Index]:
    return [workspace.index, *(workspace.siblings() if purpose.scope == "org" else ())]


def doc_digests(workspace: Workspace, purpose: Purpose) -> list[str]:
    """Sample a domain's docs by taking the lowest digests, which every checkout does alike."""
    docs = (
        d for i in indexes(workspace, purpose) for d in queries.named_docs_within(i, purpose.folder)
    )
    return heapq.nsmallest(_SAMPLE_SIZE, {digest(doc)[:12] for doc in docs})


def has_drifted(then: list[str], now: list[str]) -> bool:
    sample = heapq.nsmallest(_SAMPLE_SIZE, {*then, *now})
    changed = (set(then) ^ set(now)).intersection(sample)
    return len(changed) > _DRIFT * max(len(sample), MIN_DOCS)


def is_stale(workspace: Workspace, adapter: Adapter) -> bool:
    return has_drifted(adapter.card.docs, doc_digests(workspace, adapter.card.purpose))
