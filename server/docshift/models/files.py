"""The files of a model's or an adapter's folder."""

import json
from pathlib import Path
from typing import Any

CONFIG, TENSORS = "adapter_config.json", "adapter_model.safetensors"


def read_json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes()))
