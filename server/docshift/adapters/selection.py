"""Which cached adapter suits a place in a workspace, and whether its docs have moved on."""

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

FEW_DOCS = 40  # Fewer cannot both train an adapter and judge it.
_SKETCH = 256  # digests
_DRIFT = 0.2  # the share of docs that were added, removed or reworded


def owner(domain: Domain, scope: Scope) -> str:
    """Name the repository or org of an adapter. Without a remote there is no org."""
    if scope == "org":
        return domain.org_key
    if domain.host:
        return f"{domain.org_key}/{domain.repo.lower()}"
    return f"local/{domain.repo}@{digest(str(domain.root))[:8]}"


def purpose(domain: Domain, scope: Scope, folder: str, model: Path) -> Purpose:
    folder = folder if scope == "folder" else "."
    return Purpose(scope, owner(domain, scope), folder, revision(model), PROMPT_FORMAT)


def closest(
    workspace: Workspace, path: Path, choice: ModelChoice, warn: Callable[[str], None]
) -> Adapter | None:
    """Give the active adapter of the innermost folder, or else the repository's, or the org's."""
    domain = workspace.domain
    owners = filter(None, () if choice.endpoint else (owner(domain, "repo"), domain.org_key))
    active = [each for name in owners for each in stored(warn, name) if each.card.verdict.active]
    if not active:
        return None
    try:
        model, chosen = locate_with_adapter(choice.model, never_download)
    except Cancelled:
        return None
    folder = PurePosixPath(domain.folder(path))
    wanted = [purpose(domain, "folder", str(each), model) for each in (folder, *folder.parents)]
    wanted += [purpose(domain, "repo", ".", model), purpose(domain, "org", ".", model)]
    fitting = (each for aim in wanted for each in active if each.card.purpose == aim)
    return None if chosen else next(fitting, None)  # The user's own choice of adapter stands.


def indexes(workspace: Workspace, aim: Purpose) -> list[Index]:
    return [workspace.index, *(workspace.siblings() if aim.scope == "org" else ())]


def sketch(workspace: Workspace, aim: Purpose) -> list[str]:
    """Give the lowest digests of a domain's docs: a sample that is the same wherever it is made."""
    docs = (d for i in indexes(workspace, aim) for d in queries.named_docs_within(i, aim.folder))
    return heapq.nsmallest(_SKETCH, {digest(doc)[:12] for doc in docs})


def has_drifted(then: list[str], now: list[str]) -> bool:
    sample = heapq.nsmallest(_SKETCH, {*then, *now})
    changed = (set(then) ^ set(now)).intersection(sample)
    return len(changed) > _DRIFT * max(len(sample), FEW_DOCS)


def is_stale(workspace: Workspace, adapter: Adapter) -> bool:
    return has_drifted(adapter.card.docs, sketch(workspace, adapter.card.purpose))
