"""A Llama or Qwen decoder as an ONNX graph in which every large matrix product is int8 by int8.

Activations have outliers that eight bits cannot hold, so each is first spread over its block by a
Hadamard rotation, which the weights undo. Every token then gets a scale of its own, and its result
does not depend on what else is in the pass. The attention mask and the positions are inputs, so
that one sequence can hold several continuations of one prefix.

Each lane has its own attention nodes and KV cache. The matrix products serve all lanes at
once, and no lane's result depends on another's.
"""

import math
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from docshift.models.runtimes.onnx.session import CACHE_TYPE
from docshift.models.runtimes.weights import LINEAR_LAYERS, Shape, Weights, projections

_BLOCK = 64
# Without VNNI, x86 adds products in pairs within 16 bits. Weights this large seldom overflow that.
_WEIGHT_RANGE = 90
_CONTRIB = ("GroupQueryAttention", "MatMulIntegerToFloat", "QuickGelu", "RotaryEmbedding")
_PAGE = 65536  # Tensors aligned to a page are memory-mapped, not copied.
_DATA = "weights.bin"
_CACHED = "FLOAT16" if CACHE_TYPE is np.float16 else "FLOAT"


def write_graph(shape: Shape, weights: Weights, adaptable: range, lanes: int, target: Path) -> None:
    """Save a graph that maps new tokens to `hidden` states and `logits`, at the rows `keep`.

    `rows.N` picks lane N's tokens, and `order` puts the lanes' results back in the tokens' order.
    Each linear layer of the adaptable layers takes a pair of LoRA matrices as inputs.
    """
    with target.with_name(_DATA).open("wb") as data:
        graph = _Decoder(shape, weights, adaptable, lanes, data)
        graph.build()
    caches = [f"{lane}.{number}" for lane in range(lanes) for number in range(2 * shape.layers)]
    of_a_lane = {"rows": "INT64", "last": "INT32", "total": "INT32", "mask": _CACHED}
    kinds = dict.fromkeys(("ids", "positions", "order", "keep"), "INT64")
    kinds |= {f"{name}.{n}": kind for n in range(lanes) for name, kind in of_a_lane.items()}
    kinds |= {f"past.{cache}": _CACHED for cache in caches}
    kinds |= {
        f"lora.{n}.{name}.{k}": "FLOAT" for n in adaptable for name in LINEAR_LAYERS for k in "01"
    }
    results = {"logits": "FLOAT", "hidden": "FLOAT"} | {f"present.{c}": _CACHED for c in caches}
    inputs, outputs = (
        [
            helper.make_tensor_value_info(name, getattr(TensorProto, each[name]), None)
            for name in each
        ]
        for each in (kinds, results)
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "decoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)],
        ir_version=10,
    )
    target.write_bytes(model.SerializeToString())


def _hadamard(width: int) -> np.ndarray:
    """Give the largest orthogonal Hadamard matrix, up to a block, whose size divides a width."""
    size, pair = math.gcd(width, _BLOCK), np.array([[1, 1], [1, -1]])
    matrix: np.ndarray = np.ones((1, 1))
    while len(matrix) < size:
        matrix = np.kron(matrix, pair)
    return np.asarray(matrix / math.sqrt(size), np.float32)


def _quantize(matrix: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Give a matrix as int8, and the scale of each row."""
    scale = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-12) / limit
    return np.rint(matrix / scale).astype(np.int8), scale


class _Decoder:
    def __init__(
        self, shape: Shape, weights: Weights, adaptable: range, lanes: int, data: BinaryIO
    ) -> None:
        self.lanes = lanes
        self.shape, self.weights, self.adaptable, self.data = shape, weights, adaptable, data
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def build(self) -> None:
        shape = self.shape
        rotary = list(map(self.constant, shape.rotary()))
        table, scales = _quantize(self.weights["model.embed_tokens.weight"], 127)
        rows = self.op("Cast", self.op("Gather", table, "ids"), to=TensorProto.FLOAT)
        hidden = self.op("Mul", rows, self.op("Gather", scales, "ids"))
        for number in range(shape.layers):
            hidden = self.feed_forward(self.attend(hidden, number, rotary), number)
        normed = self.op("Identity", self.norm(hidden, "model.norm"), into=["hidden"])
        (logits,) = self.linear(normed, [self.weights.head])
        self.op("Identity", logits, into=["logits"])

    def attend(self, hidden: str, number: int, rotary: list[str]) -> str:
        normed = self.norm(hidden, f"model.layers.{number}.input_layernorm")
        (packed,) = self.adaptable_linear(normed, number, "qkv")
        packed = self.op(
            "Cast", self.positioned(packed, number, rotary), to=getattr(TensorProto, _CACHED)
        )
        lanes = [self.attend_in_lane(packed, number, lane) for lane in range(self.lanes)]
        attended = self.op("Cast", self.op("Concat", *lanes, axis=1), to=TensorProto.FLOAT)
        attended = self.op("Gather", attended, "order", axis=1)
        if number == self.shape.layers - 1:  # No later token needs the rest of the last layer.
            hidden, attended = (self.op("Gather", x, "keep", axis=1) for x in (hidden, attended))
        return self.op("Add", hidden, *self.adaptable_linear(attended, number, "out"))

    def positioned(self, packed: str, number: int, rotary: list[str]) -> str:
        """Apply the rotary embedding to the queries and keys, and leave the values."""
        shape, heads = self.shape, self.shape.heads + self.shape.kv_heads
        values, sizes = f"values.{number}", np.array([heads, shape.kv_heads]) * shape.head_size
        pair = self.op("Split", packed, sizes, into=[f"pair.{number}", values], axis=-1)
        if shape.normed_heads:
            pair = self.op("Reshape", pair, np.array([-1, heads, shape.head_size]))
            ones = np.ones(shape.head_size, np.float32)
            pair = self.op("SimplifiedLayerNormalization", pair, ones, epsilon=shape.epsilon)
            pair = self.op("Mul", pair, self.weights.head_norms(number, shape))
            pair = self.op("Reshape", pair, np.array([1, -1, sizes[0]]))
        pair = self.op("RotaryEmbedding", pair, "positions", *rotary)
        return self.op("Concat", pair, values, axis=-1)

    def attend_in_lane(self, packed: str, number: int, lane: int) -> str:
        caches = [f"{lane}.{2 * number + part}" for part in (0, 1)]
        return self.op(
            "GroupQueryAttention",
            *(self.op("Gather", packed, f"rows.{lane}", axis=1), "", ""),
            *(f"past.{cache}" for cache in caches),
            *(f"last.{lane}", f"total.{lane}", "", "", "", f"mask.{lane}"),
            into=[f"attended.{lane}.{number}", *(f"present.{cache}" for cache in caches)],
            num_heads=self.shape.heads,
            kv_num_heads=self.shape.kv_heads,
        )

    def feed_forward(self, hidden: str, number: int) -> str:
        name = f"model.layers.{number}"
        normed = self.norm(hidden, f"{name}.post_attention_layernorm")
        gate, up = self.adaptable_linear(normed, number, "gate", "up")
        gated = self.op("Mul", self.op("QuickGelu", gate, alpha=1.0), up)  # x * sigmoid(x)
        return self.op("Add", hidden, *self.adaptable_linear(gated, number, "down"))

    def norm(self, x: str, name: str) -> str:
        weight = self.weights[f"{name}.weight"]
        return self.op("SimplifiedLayerNormalization", x, weight, epsilon=self.shape.epsilon)

    def adaptable_linear(self, x: str, layer: int, *names: str) -> list[str]:
        results = self.linear(x, *(projections(layer, name) for name in names))
        for number, name in enumerate(names if layer in self.adaptable else ()):
            first, second = (f"lora.{layer}.{name}.{k}" for k in "01")
            change = self.op("MatMul", self.op("MatMul", x, first), second)
            results[number] = self.op("Add", results[number], change)
        return results

    def linear(self, x: str, *groups: list[str]) -> list[str]:
        """Apply each group of projections, stacked into one, to the same input."""
        stacks = list(map(self.weights.stacked, groups))
        width = stacks[0][0].shape[1]
        rotation = _hadamard(width)
        blocks = self.op("MatMul", self.op("Reshape", x, np.array([-1, len(rotation)])), rotation)
        rotated_input = self.op("Reshape", blocks, np.array([1, -1, width]))
        peak = self.op("ReduceMax", self.op("Abs", rotated_input), np.array([-1]))
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        quantized = self.op("QuantizeLinear", self.op("Div", rotated_input, peak), step, zero)
        results = []
        for matrix, bias in stacks:
            rotated = (matrix.reshape(-1, len(rotation)) @ rotation).reshape(matrix.shape)
            rounded, scales = _quantize(rotated, _WEIGHT_RANGE)
            product = self.op(
                "MatMulIntegerToFloat", quantized, rounded.T, step, scales[:, 0], zero
            )
            result = self.op("Mul", product, peak)
            results.append(result if bias is None else self.op("Add", result, bias))
        return results

    def op(
        self, kind: str, *inputs: str | np.ndarray, into: list[str] | None = None, **options: Any
    ) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        into = into or [f"value.{len(self.nodes)}"]
        domain = "com.microsoft" if kind in _CONTRIB else ""
        self.nodes.append(helper.make_node(kind, names, into, domain=domain, **options))
        return into[0]

    def constant(self, value: np.ndarray) -> str:
        tensor = numpy_helper.from_array(value, f"constant.{len(self.constants)}")
        if value.nbytes >= _PAGE:
            offset = self.data.seek(-self.data.tell() % _PAGE, 1)
            place = {"location": _DATA, "offset": offset, "length": value.nbytes}
            self.data.write(tensor.raw_data)
            tensor = TensorProto(
                name=tensor.name,
                dims=tensor.dims,
                data_type=tensor.data_type,
                data_location=TensorProto.EXTERNAL,
            )
            for key, entry in place.items():
                tensor.external_data.add(key=key, value=str(entry))
        self.constants.append(tensor)
        return str(tensor.name)
