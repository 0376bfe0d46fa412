"""The decoder for a GPU: a static cache, and each size of pass captured as a CUDA graph.

A small model waits on kernel launches rather than on arithmetic, and a graph is one launch. On
any other device the same passes run eagerly.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from docshift.models.runtimes.lora import Lora
from docshift.models.runtimes.precision import precision
from docshift.models.runtimes.weights import LINEAR_LAYERS, Shape, Weights, projections

_MIN_ROWS = 16
_MIN_SPAN = 1024  # cache positions that a pass covers, including masked ones
_NORMS = ("input_layernorm", "post_attention_layernorm")

Pass = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


class CudaDecoder:
    chunk = 511  # `prefill` may add one more token, which makes 512.
    tokens_per_pass = 12

    def __init__(self, folder: Path, shape: Shape, device: str) -> None:
        self._shape, self._device, self._dtype = shape, device, precision(device)
        weights, layers = Weights(folder), range(shape.layers)
        self._embeddings = self._tensor(weights["model.embed_tokens.weight"])
        tied = weights.head == "model.embed_tokens"
        self._head = self._embeddings if tied else self._tensor(weights["lm_head.weight"])
        norms = [f"layers.{layer}.{name}" for layer in layers for name in _NORMS] + ["norm"]
        self._norm_weights = [self._tensor(weights[f"model.{name}.weight"]) for name in norms]
        self._linears = {
            key: [self._tensor(t) for t in weights.stacked(projections(*key)) if t is not None]
            for key in ((layer, linear) for layer in layers for linear in LINEAR_LAYERS)
        }
        cos, sin = shape.rotary()
        self._cos, self._sin = map(self._tensor, (np.hstack([cos, cos]), np.hstack([-sin, sin])))
        self._kv = self._embeddings.new_zeros(shape.layers, 2, shape.kv_heads, 0, shape.head_size)
        self._lora: dict[tuple[int, str], list[torch.Tensor]] = {}
        self._passes: dict[tuple[int, int], Pass] = {}

    def adapt(self, lora: Lora) -> None:
        """Overwrite the previous adapter in place if the shapes match, so the graphs stay valid."""
        if not all(
            key in self._lora and self._lora[key][0].shape == first.shape
            for key, (first, _) in lora.items()
        ):
            self._lora = {key: list(map(self._tensor, pair)) for key, pair in lora.items()}
            self._passes.clear()
        for key, static in self._lora.items():
            for tensor, matrix in zip(static, lora.get(key, (0.0, 0.0)), strict=True):
                tensor.copy_(torch.as_tensor(matrix))

    @torch.no_grad()
    def run(self, ids: np.ndarray, visible: np.ndarray, rows: list[int]) -> list[np.ndarray]:
        count, total = visible.shape
        size = _power_of_two(max(count, _MIN_ROWS))
        span = _power_of_two(max(total - count + size, _MIN_SPAN))
        # Padding rows attend only to the first token. Later tokens overwrite their entries.
        tokens, mask = np.zeros((3, size), np.int64), np.zeros((size, span), bool)
        mask[:count, :total], mask[count:, 0] = visible, True
        tokens[0, :count] = ids
        tokens[1:] = mask.sum(axis=1) - 1, total - count + np.arange(size)
        inputs = [torch.from_numpy(each).to(self._device) for each in (tokens, mask)]
        self._reserve(span)
        if (size, span) not in self._passes:
            eager = self._device != "cuda"
            self._passes[size, span] = (
                self._forward if eager else _capture_graph(self._forward, inputs)
            )
        hidden = self._passes[size, span](*inputs)[:count]
        return [each.float().cpu().numpy() for each in (hidden[rows] @ self._head.T, hidden)]

    def _forward(self, tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        shape, (ids, positions, places) = self._shape, tokens
        group, rotary_heads = shape.heads // shape.kv_heads, shape.heads + shape.kv_heads
        hidden, cos, sin = self._embeddings[ids], self._cos[positions], self._sin[positions]
        # Query heads that share a KV head are stacked as extra rows, so the mask repeats.
        bias = torch.where(mask, 0.0, -torch.inf).to(self._dtype).repeat(group, 1)
        for layer, kv in enumerate(self._kv[:, :, :, : mask.shape[1]]):
            linear = partial(self._linear, layer)
            packed = linear("qkv", self._norm(hidden, 2 * layer))
            heads = packed.view(len(ids), -1, shape.head_size).transpose(0, 1)
            pair = heads[:rotary_heads]
            pair.copy_(torch.addcmul(pair * cos, pair.roll(shape.head_size // 2, -1), sin))
            kv.index_copy_(2, places, torch.unflatten(heads[shape.heads :], 0, (2, -1)))
            queries = heads[: shape.heads].reshape(1, shape.kv_heads, -1, shape.head_size)
            attended = functional.scaled_dot_product_attention(queries, kv[:1], kv[1:], bias)
            attended = attended.reshape(shape.heads, len(ids), -1).transpose(0, 1).flatten(1)
            hidden = hidden + linear("out", attended)
            normed = self._norm(hidden, 2 * layer + 1)
            gated = functional.silu(linear("gate", normed)) * linear("up", normed)
            hidden = hidden + linear("down", gated)
        return self._norm(hidden, -1)

    def _linear(self, layer: int, name: str, x: torch.Tensor) -> torch.Tensor:
        result = functional.linear(x, *self._linears[layer, name])
        if pair := self._lora.get((layer, name)):
            result.addmm_(x @ pair[0], pair[1])
        return result

    def _norm(self, x: torch.Tensor, number: int) -> torch.Tensor:
        return functional.rms_norm(
            x, [self._shape.width], self._norm_weights[number], self._shape.epsilon
        )

    def _reserve(self, span: int) -> None:
        if (more := span - self._kv.shape[3]) > 0:
            self._passes.clear()  # The graphs point into the old KV cache.
            self._kv = functional.pad(self._kv, (0, 0, 0, more))

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self._device, self._dtype, copy=True)


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


def _capture_graph(forward: Pass, inputs: list[torch.Tensor]) -> Pass:
    """Record a pass. Each run writes the same cache entries, so the warm-up does no harm."""
    side, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()  # type: ignore[no-untyped-call]
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        forward(*inputs)
    torch.cuda.current_stream().wait_stream(side)
    with torch.cuda.graph(graph, stream=side):
        output = forward(*inputs)

    def replay(*given: torch.Tensor) -> torch.Tensor:
        for static, new in zip(inputs, given, strict=True):
            static.copy_(new)
        graph.replay()
        return output

    return replay
