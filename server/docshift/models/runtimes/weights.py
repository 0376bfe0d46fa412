"""A Llama or Qwen model's sizes, and its tensors as NumPy arrays."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
from safetensors import safe_open

from docshift.models.files import read_json

_USUAL_TOKENS = 1280  # nearly any doc's prompt and answers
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
    return (
        config.get("model_type") in ("llama", "qwen2", "qwen3")
        and config.get("hidden_act") == "silu"
        and _rope(config)["rope_type"] in ("default", "llama3")
        and not config.get("use_sliding_window")
        and not config.get("quantization_config")
        and Shape.of(folder).head_size % 16 == 0  # as the attention kernel needs
        and (folder / "tokenizer.json").exists()
        and any(folder.glob("model*.safetensors"))
    )


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    """Give the rotary embedding's parameters, which older configs keep under other keys."""
    given = config.get("rope_parameters") or config.get("rope_scaling") or {}
    theta = config.get("rope_theta", 10_000)
    return {"rope_type": given.get("type", "default"), "rope_theta": theta, **given}


@dataclass(frozen=True)
class Shape:
    layers: int
    width: int
    intermediate_size: int
    heads: int
    kv_heads: int
    head_size: int
    context: int
    rope: dict[str, Any]
    epsilon: float
    normed_heads: bool  # whether each head of the queries and keys is normalized, as in Qwen3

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
            _rope(config),
            config["rms_norm_eps"],
            config["model_type"] == "qwen3",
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

    def lanes(self, memory: int, most: int) -> int:
        """Give how many usual prompts have a 16-bit KV cache that fits in some bytes."""
        per_token = 2 * 2 * self.layers * self.kv_heads * self.head_size
        return min(max(memory // (per_token * _USUAL_TOKENS), 1), most)

    def rotary(self) -> list[np.ndarray]:
        """Give the cosines and the sines of each position's angles."""
        rope = self.rope
        frequencies = float(rope["rope_theta"]) ** -(
            np.arange(0, self.head_size, 2) / self.head_size
        )
        if rope["rope_type"] == "llama3":
            # A wave that turns few times in the original context is slowed by `factor`.
            turns = frequencies * rope["original_max_position_embeddings"] / (2 * np.pi)
            bounds = rope["low_freq_factor"], rope["high_freq_factor"]
            frequencies *= np.interp(turns, bounds, (1 / rope["factor"], 1))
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

    def head_norms(self, layer: int, shape: Shape) -> np.ndarray:
        """Give the norm's weights for each head of the queries, and then of the keys."""
        norms = [self[f"model.layers.{layer}.self_attn.{part}_norm.weight"] for part in "qk"]
        return np.repeat(norms, [shape.heads, shape.kv_heads], axis=0)

    def stacked(self, names: list[str]) -> tuple[np.ndarray, np.ndarray | None]:
        """Fuse projections of the same input into one matrix. Give it, and its bias if any."""
        biases = [self[f"{name}.bias"] for name in names if f"{name}.bias" in self]
        matrix = np.vstack([self[f"{name}.weight"] for name in names])
        return matrix, np.concatenate(biases) if biases else None
