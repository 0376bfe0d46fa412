"""The decoder for a GPU: a static cache, and each size of pass captured as a CUDA graph.

A small model waits on kernel launches rather than on arithmetic, and a graph is one launch. On
any other device the same passes run eagerly.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from docshift.models.runtimes.kv_cache import Step, per_step
from docshift.models.runtimes.lora import Lora
from docshift.models.runtimes.precision import precision
from docshift.models.runtimes.weights import LINEAR_LAYERS, Shape, Weights, projections

_MIN_ROWS = 16
_MIN_SPAN = 1024  # cache positions that a pass covers, including masked ones
_CACHE_BYTES = 2**30
_MOST_LANES = 8
_NORMS = ("input_layernorm", "post_attention_layernorm")

Pass = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


class CudaDecoder:
    chunk = 480  # With the cues, a step then has up to 512 tokens.
    tokens_per_pass = 12

    def __init__(self, folder: Path, shape: Shape, device: str) -> None:
        self._shape, self._device, self._dtype = shape, device, precision(device)
        self.lanes = shape.lanes(_CACHE_BYTES, _MOST_LANES)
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
        normed = layers if shape.normed_heads else ()
        self._head_norms = [self._tensor(weights.head_norms(layer, shape)) for layer in normed]
        cos, sin = shape.rotary()
        self._cos, self._sin = map(self._tensor, (np.hstack([cos, cos]), np.hstack([-sin, sin])))
        sizes = shape.layers, self.lanes, 0, 2 * shape.kv_heads, shape.head_size
        self._kv = self._embeddings.new_zeros(sizes)
        self._lora: dict[tuple[int, str], list[torch.Tensor]] = {}
        self._passes: dict[torch.Size, Pass] = {}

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

    def copy(self, source: int, target: int, tokens: slice) -> None:
        self._kv[:, target, tokens] = self._kv[:, source, tokens]

    @torch.no_grad()
    def run(self, steps: Sequence[Step]) -> list[np.ndarray]:
        """Short steps share a pass. A long one has its own, as the others would be padded to it."""
        short = [step for step in steps if len(step.ids) <= _MIN_ROWS]
        groups = [[step] for step in steps if len(step.ids) > _MIN_ROWS] + [short] * bool(short)
        hidden = torch.cat([self._pass(group) for group in groups])
        ordered = [step for group in groups for step in group]
        logits = per_step((hidden @ self._head.T).float().cpu().numpy(), ordered)
        by_lane = {step.lane: each for step, each in zip(ordered, logits, strict=True)}
        return [by_lane[step.lane] for step in steps]

    @torch.no_grad()
    def states(self, step: Step) -> np.ndarray:
        return self._pass([step]).float().cpu().numpy()

    def _pass(self, steps: Sequence[Step]) -> torch.Tensor:
        """Give the hidden states at the steps' rows. Padding lets a few graphs serve all sizes."""
        size = _power_of_two(max(_MIN_ROWS, *(len(step.ids) for step in steps)))
        cached = [step.visible.shape[1] - len(step.ids) for step in steps]
        span = _power_of_two(max(max(cached) + size, _MIN_SPAN))
        # Padding rows attend only to the first token. Later tokens overwrite their entries.
        tokens = np.zeros((4, len(steps), size), np.int64)
        mask = np.zeros((len(steps), size, span), bool)
        mask[:, :, 0] = True
        for number, step in enumerate(steps):
            count, total = step.visible.shape
            mask[number, :count, :total] = step.visible
            tokens[:2, number, :count] = step.ids, step.positions
            tokens[2, number], tokens[3, number] = cached[number] + np.arange(size), step.lane
        padded = np.arange(_power_of_two(len(steps))) % len(
            steps
        )  # A repeated step changes nothing.
        inputs = [
            torch.from_numpy(each).to(self._device) for each in (tokens[:, padded], mask[padded])
        ]
        self._reserve(span)
        if (key := inputs[1].shape) not in self._passes:
            eager = self._device != "cuda"
            self._passes[key] = self._forward if eager else _capture_graph(self._forward, inputs)
        rows = [number * size + row for number, step in enumerate(steps) for row in step.rows]
        return self._passes[key](*inputs)[torch.tensor(rows, dtype=torch.int64)]

    def _forward(self, tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        shape, (ids, positions, places, lanes) = self._shape, tokens.flatten(1)
        (count, size, span), group = mask.shape, shape.heads // shape.kv_heads
        hidden, cos, sin = (
            self._embeddings[ids],
            self._cos[positions, None],
            self._sin[positions, None],
        )
        # Query heads that share a KV head are stacked as extra rows, so the mask repeats.
        bias = torch.where(mask, 0.0, -torch.inf).to(self._dtype).repeat(1, group, 1)[:, None]
        # A masked entry has a weight of 0, but 0 times an old prompt's infinity would be NaN.
        stale = ~mask.any(dim=1)[:, :, None, None]
        for layer, kv in enumerate(self._kv[:, :, :span]):
            linear = partial(self._linear, layer)
            heads = linear("qkv", self._norm(hidden, 2 * layer)).view(len(ids), -1, shape.head_size)
            pair = normed = heads[:, : shape.heads + shape.kv_heads]
            if shape.normed_heads:
                normed = functional.rms_norm(pair, [shape.head_size], eps=shape.epsilon)
                normed = normed * self._head_norms[layer]
            torch.addcmul(normed * cos, normed.roll(shape.head_size // 2, -1), sin, out=pair)
            kv[lanes, places] = heads[:, shape.heads :]
            keys, values = kv[lanes[::size]].masked_fill_(stale, 0).transpose(1, 2).chunk(2, dim=1)
            queries = heads[:, : shape.heads].view(count, size, shape.heads, -1).transpose(1, 2)
            queries = queries.reshape(count, shape.kv_heads, group * size, -1)
            attended = functional.scaled_dot_product_attention(queries, keys, values, bias)
            attended = torch.unflatten(attended, 2, (group, size)).permute(0, 3, 1, 2, 4)
            hidden = hidden + linear("out", attended.reshape(len(ids), -1))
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
        if (more := span - self._kv.shape[2]) > 0:
            self._passes.clear()  # The graphs point into the old KV cache.
            self._kv = functional.pad(self._kv, (0, 0, 0, 0, 0, more))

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
