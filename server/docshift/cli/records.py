"""The JSON fields that docs and bodies have in common."""

from typing import Any

from docshift.syntax.encoding import disk_path
from docshift.writer.drafts import Draft


def record(path: str, draft: Draft) -> dict[str, Any]:
    symbol = draft.edit.symbol
    return {
        "path": path,
        "line": symbol.line,
        "symbol": symbol.name,
        "owner": symbol.owner or None,
        "examples": [
            {
                "path": disk_path(example.path),
                "line": example.line,
                "symbol": example.qualified_name,
                "origin": example.origin,
            }
            for example in draft.examples
        ],
        "seconds": round(draft.seconds, 3),
        "params": symbol.param_names,
        "returns": symbol.returns,
        "yields": symbol.yields,
        "raises": symbol.raised_names,
    }
