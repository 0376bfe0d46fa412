"""A Llama or Qwen2 model's sizes, and its tensors as NumPy arrays."""

from dataclasses import dataclass
from pathlib import Path

import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
from safetensors import safe_open

from docshift.models.files import read_json

# The linear layers of a decoder layer, each with the projections that are fused into it.
LINEAR_LAYERS = {
    "qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "out": ("self_attn.o_proj",),
    "gate": ("mlp.gate_proj",),
    "up": ("mlp.up_proj",),
    "down": ("mlp.down_proj",),
}


def is_plain_llama(folder: Path) -> bool:
    config = read_json(folder / "config.json")
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return (
        config.get("model_type") in ("llama", "qwen2")
        and config.get("hidden_act") == "silu"
        and rope.get("rope_type", rope.get("type", "default")) == "default"
        and not config.get("use_sliding_window")
        and not config.get("quantization_config")
        and Shape.of(folder).head_size % 16 == 0  # as the attention kernel needs
        and (folder / "tokenizer.json").exists()
        and any(folder.glob("model*.safetensors"))
    )


@dataclass(frozen=True)
class Shape:
    layers: int
    width: int
    intermediate_size: int
    heads: int
    kv_heads: int
    head_size: int
    context: int
    theta: float
    epsilon: float

    @classmethod
    def of(cls, folder: Path) -> "Shape":
        config = read_json(folder / "config.json")
        heads = config["num_attention_heads"]
        return cls(
            config["num_hidden_layers"],
            config["hidden_size"],
            config["intermediate_size"],
            heads,
            config.get("num_key_value_heads") or heads,
            config.get("head_dim") or config["hidden_size"] // heads,
            min(config["max_position_embeddings"], 8192),
            float((config.get("rope_parameters") or config).get("rope_theta", 10_000)),
            config["rms_norm_eps"],
        )

    def sizes(self, linear: str) -> tuple[int, list[int]]:
        """Give the width of a linear layer's input, and of each of its projections' outputs."""
        queries, keys = self.heads * self.head_size, self.kv_heads * self.head_size
        return {
            "qkv": (self.width, [queries, keys, keys]),
            "out": (queries, [self.width]),
            "gate": (self.width, [self.intermediate_size]),
            "up": (self.width, [self.intermediate_size]),
            "down": (self.intermediate_size, [self.width]),
        }[linear]

    def rotary(self) -> list[np.ndarray]:
        """Give the cosines and the sines of each position's angles."""
        frequencies = self.theta ** -(np.arange(0, self.head_size, 2) / self.head_size)
        angles = np.outer(np.arange(self.context), frequencies)
        return [function(angles).astype(np.float32) for function in (np.cos, np.sin)]


def projections(layer: int, linear: str) -> list[str]:
    return [f"model.layers.{layer}.{name}" for name in LINEAR_LAYERS[linear]]


class Weights:
    """Reads one float32 tensor at a time."""

    def __init__(self, folder: Path) -> None:
        files = [safe_open(path, "numpy") for path in sorted(folder.glob("model*.safetensors"))]
        self._files = {name: file for file in files for name in file.keys()}  # noqa: SIM118
        self.head = "lm_head" if "lm_head.weight" in self._files else "model.embed_tokens"

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def __getitem__(self, name: str) -> np.ndarray:
        return np.asarray(self._files[name].get_tensor(name), np.float32)

    def stacked(self, names: list[str]) -> tuple[np.ndarray, np.ndarray | None]:
        """Fuse projections of the same input into one matrix. Give it, and its bias if any."""
        biases = [self[f"{name}.bias"] for name in names if f"{name}.bias" in self]
        matrix = np.vstack([self[f"{name}.weight"] for name in names])
        return matrix, np.concatenate(biases) if biases else None
