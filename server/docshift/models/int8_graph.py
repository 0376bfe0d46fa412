"""A Llama or Qwen2 decoder as an OpenVINO graph with int8 weights.

Building it here, and not from an exported file, keeps torch out of the CPU path and makes the
attention mask an input, so that one sequence can hold several continuations of one prefix. The
operations are written in the forms that OpenVINO fuses into its RMS, RoPE and attention kernels.
"""

from typing import Any

import numpy as np

from docshift.errors import ModelError
from docshift.models.quiet_openvino import ops, ov
from docshift.models.weights import Weights

VERSION = 1  # Raise it when the graph changes, so that converted models are made again.

Node = Any


def supports(config: dict[str, Any]) -> bool:
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return (
        config.get("model_type") in ("llama", "qwen2")
        and config.get("hidden_act") == "silu"
        and rope.get("rope_type", rope.get("type", "default")) == "default"
        and not config.get("use_sliding_window")
        and not config.get("quantization_config")
    )


def build_graph(config: dict[str, Any], weights: Weights) -> Any:
    """Give a stateful model from new tokens to the logits at the positions in `keep`."""
    graph = _Decoder(config, weights)
    hidden = ops.gather(graph.quantized("model.embed_tokens.weight"), graph.ids, _ints(0))
    for number in range(config["num_hidden_layers"]):
        hidden = graph.layer(hidden, f"model.layers.{number}")
    kept = graph.norm(ops.gather(hidden, graph.keep, _ints(1)), "model.norm")
    logits = graph.linear(kept, "lm_head" if "lm_head.weight" in weights else "model.embed_tokens")
    if weights.unmerged:
        raise ModelError(f"the adapter's {min(weights.unmerged)} fits no layer of the model")
    inputs = [graph.ids, graph.positions, graph.mask, graph.keep, graph.beam]
    return ov.Model([ops.result(logits)], graph.sinks, inputs)


def _floats(value: Any) -> Node:
    return ops.constant(np.asarray(value, np.float32))


def _ints(value: Any) -> Node:
    return ops.constant(np.asarray(value, np.int64))


class _Decoder:
    def __init__(self, config: dict[str, Any], weights: Weights) -> None:
        self.weights = weights
        self.epsilon = config["rms_norm_eps"]
        self.heads = config["num_attention_heads"]
        self.shared_heads = config.get("num_key_value_heads") or self.heads
        self.size = config.get("head_dim") or config["hidden_size"] // self.heads
        self.sinks: list[Node] = []

        self.ids = ops.parameter([-1, -1], np.int64, name="ids")
        self.positions = ops.parameter([-1, -1], np.int64, name="positions")
        self.mask = ops.parameter([-1, 1, -1, -1], np.float32, name="mask")
        self.keep = ops.parameter([-1], np.int64, name="keep")
        self.beam = ops.parameter([-1], np.int32, name="beam_idx")

        theta = (config.get("rope_parameters") or config).get("rope_theta", 10_000)
        frequencies = np.tile(float(theta) ** -(np.arange(0, self.size, 2) / self.size), 2)
        steps = ops.unsqueeze(ops.convert(self.positions, "f32"), _ints([1, 3]))
        angles = ops.multiply(steps, _floats(frequencies))
        self.cos, self.sin = ops.cos(angles), ops.sin(angles)
        batch = ops.gather(ops.shape_of(self.ids), _ints([0]), _ints(0))
        shape = ops.concat([batch, _ints([self.shared_heads, 0, self.size])], 0)
        self.empty_cache = ops.broadcast(_floats(0), shape)

    def layer(self, hidden: Node, name: str) -> Node:
        normed = self.norm(hidden, f"{name}.input_layernorm")
        query = self.rotate(self.project(normed, f"{name}.self_attn.q_proj", self.heads))
        key = self.rotate(self.project(normed, f"{name}.self_attn.k_proj", self.shared_heads))
        value = self.project(normed, f"{name}.self_attn.v_proj", self.shared_heads)
        keys, values = self.cached(key, f"{name}.key"), self.cached(value, f"{name}.value")
        attended = ops.scaled_dot_product_attention(query, keys, values, self.mask)
        by_token = ops.transpose(attended, _ints([0, 2, 1, 3]))
        joined = ops.reshape(by_token, _ints([0, 0, self.heads * self.size]), True)
        hidden = ops.add(hidden, self.linear(joined, f"{name}.self_attn.o_proj"))

        normed = self.norm(hidden, f"{name}.post_attention_layernorm")
        gate = ops.swish(self.linear(normed, f"{name}.mlp.gate_proj"))
        gated = ops.multiply(gate, self.linear(normed, f"{name}.mlp.up_proj"))
        return ops.add(hidden, self.linear(gated, f"{name}.mlp.down_proj"))

    def quantized(self, name: str) -> Node:
        """Store a matrix as int8, with one scale a row."""
        matrix = self.weights[name]
        scale = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-12) / 127
        rounded = ops.constant(np.rint(matrix / scale).astype(np.int8))
        return ops.multiply(ops.convert(rounded, "f32"), _floats(scale))

    def linear(self, x: Node, name: str) -> Node:
        product = ops.matmul(x, self.quantized(f"{name}.weight"), False, True)
        if f"{name}.bias" not in self.weights:
            return product
        return ops.add(product, _floats(self.weights[f"{name}.bias"][None, None]))

    def norm(self, x: Node, name: str) -> Node:
        variance = ops.reduce_mean(ops.power(x, _floats(2)), _ints([-1]), True)
        inverse = ops.power(ops.sqrt(ops.add(variance, _floats(self.epsilon))), _floats(-1))
        gain = _floats(self.weights[f"{name}.weight"][None, None])
        return ops.multiply(ops.multiply(x, inverse), gain)

    def project(self, x: Node, name: str, heads: int) -> Node:
        split = ops.reshape(self.linear(x, name), _ints([0, 0, heads, self.size]), True)
        return ops.transpose(split, _ints([0, 2, 1, 3]))

    def rotate(self, x: Node) -> Node:
        half, step, axis = _ints([self.size // 2]), _ints([1]), _ints([3])
        first = ops.slice(x, _ints([0]), half, step, axis)
        second = ops.slice(x, half, _ints([2**63 - 1]), step, axis)
        turned = ops.concat([ops.multiply(second, _floats(-1)), first], -1)
        return ops.add(ops.multiply(x, self.cos), ops.multiply(turned, self.sin))

    def cached(self, new: Node, name: str) -> Node:
        """Append to a layer's cache, and give all of it, repeated for each query head."""
        info = ov.op.util.VariableInfo()
        info.variable_id, info.data_type = name, ov.Type.f32
        info.data_shape = ov.PartialShape([-1, self.shared_heads, -1, self.size])
        variable = ov.op.util.Variable(info)
        past = ops.gather(ops.read_value(self.empty_cache, variable), self.beam, _ints(0))
        everything = ops.concat([past, new], 2)
        self.sinks.append(ops.assign(everything, variable))
        if self.heads == self.shared_heads:
            return everything
        copies = _floats(np.ones((1, 1, self.heads // self.shared_heads, 1, 1)))
        repeated = ops.multiply(ops.unsqueeze(everything, _ints(2)), copies)
        return ops.reshape(repeated, _ints([0, self.heads, -1, self.size]), True)
