"""The files of a model's or an adapter's folder."""

import json
from pathlib import Path
from typing import Any

CONFIG, TENSORS = "adapter_config.json", "adapter_model.safetensors"


def read_json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes()))


def stamps(folder: Path) -> list[tuple[str, int, int]]:
    """Give what changes when a model's files do."""
    return [(str(f), f.stat().st_size, f.stat().st_mtime_ns) for f in sorted(folder.glob("*.*"))]
