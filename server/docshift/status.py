"""What was detected at a path, and what is in use."""

from pathlib import Path
from typing import Any

from docshift.adapters.selection import is_stale
from docshift.adapters.unused import why_unused
from docshift.engine import Engine
from docshift.syntax.language import Language
from docshift.workspace.workspace import Workspace


def status(
    workspace: Workspace, path: Path, language: Language | None, engine: Engine
) -> dict[str, Any]:
    domain, choice, adapter = workspace.domain, engine.choice, engine.adapter(workspace, path)
    return {
        "org": domain.org,
        "repo": domain.repo,
        "folder": domain.folder(path),
        "root": str(domain.root),
        "language": language.name if language else None,
        "convention": workspace.convention(path, language).style if language else None,
        "kinds": sorted(workspace.kinds(language)) if language else [],
        "examples": workspace.index.count(),
        "vectors": workspace.vectors.ready(),
        "model": choice.model or "the endpoint's first",
        "device": choice.device,
        "endpoint": choice.host or None,
        "adapter": adapter and adapter.id,
        "scope": adapter and adapter.card.purpose.scope,
        "stale": adapter and is_stale(workspace, adapter),
        "unused": None if adapter else why_unused(domain, path, choice),
    }
