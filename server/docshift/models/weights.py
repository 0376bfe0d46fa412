"""A Llama or Qwen2 model's sizes, and its tensors as NumPy arrays with an adapter merged in."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
from safetensors import safe_open

# Options of PEFT's LoRA under which an adapter is more than `scale * B @ A` on some layers.
_UNMERGEABLE = ("use_dora", "rank_pattern", "alpha_pattern", "alora_invocation_tokens")


def read_json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes()))


def is_plain_llama(config: dict[str, Any]) -> bool:
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return (
        config.get("model_type") in ("llama", "qwen2")
        and config.get("hidden_act") == "silu"
        and rope.get("rope_type", rope.get("type", "default")) == "default"
        and not config.get("use_sliding_window")
        and not config.get("quantization_config")
        and Shape.of(config).head_size % 16 == 0  # as the attention kernel needs
    )


@dataclass(frozen=True)
class Shape:
    layers: int
    heads: int
    shared_heads: int  # of keys and values
    head_size: int
    context: int
    theta: float
    epsilon: float

    @classmethod
    def of(cls, config: dict[str, Any]) -> "Shape":
        heads = config["num_attention_heads"]
        return cls(
            config["num_hidden_layers"],
            heads,
            config.get("num_key_value_heads") or heads,
            config.get("head_dim") or config["hidden_size"] // heads,
            min(config["max_position_embeddings"], 8192),
            float((config.get("rope_parameters") or config).get("rope_theta", 10_000)),
            config["rms_norm_eps"],
        )


def can_merge(adapter: Path) -> bool:
    """Whether an adapter is plain LoRA on the projections, and so can be merged here."""
    config, file = read_json(adapter / "adapter_config.json"), adapter / "adapter_model.safetensors"
    if config.get("peft_type") != "LORA" or any(map(config.get, _UNMERGEABLE)) or not file.exists():
        return False
    names = safe_open(file, "numpy").keys()
    return all(name.endswith(("_proj.lora_A.weight", "_proj.lora_B.weight")) for name in names)


class Weights:
    """Reads one float32 tensor at a time."""

    def __init__(self, folder: Path, adapter: Path | None = None) -> None:
        files = [safe_open(path, "numpy") for path in sorted(folder.glob("model*.safetensors"))]
        self._files = {name: file for file in files for name in file.keys()}  # noqa: SIM118
        self._scale = 0.0
        self.unmerged: set[str] = set()
        if adapter:
            config = read_json(adapter / "adapter_config.json")
            rank = math.sqrt(config["r"]) if config.get("use_rslora") else config["r"]
            self._scale = config["lora_alpha"] / rank
            file = safe_open(adapter / "adapter_model.safetensors", "numpy")
            self.unmerged = set(file.keys())
            self._files |= dict.fromkeys(self.unmerged, file)

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def __getitem__(self, name: str) -> np.ndarray:
        tensor: np.ndarray = self._files[name].get_tensor(name).astype(np.float32)
        down, up = (f"base_model.model.{name[:-7]}.lora_{part}.weight" for part in "AB")
        if down in self:
            tensor += self._scale * (self[up] @ self[down])
            self.unmerged -= {down, up}
        return tensor
