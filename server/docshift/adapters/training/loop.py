"""The training loop, for the product's adapters and for every method of the harness."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import torch

Batch = TypeVar("Batch")

_WARM_UP = 0.08  # the share of the run in which the learning rate rises
_MIN_RATE = 0.05  # the lowest learning rate, as a share of the highest


class Loop:
    """AdamW on a model's trainable weights, until its steps or its seconds are used up."""

    def __init__(self, model: Any, rate: float, steps: float, seconds: float = math.inf) -> None:
        self.step, self.spent = 0, 0.0
        self._model, self._rate, self._steps, self._seconds = model, rate, steps, seconds
        self.weights = {name: w for name, w in model.named_parameters() if w.requires_grad}
        self._optimizer = torch.optim.AdamW(
            self.weights.values(), rate, betas=(0.9, 0.98), weight_decay=0.0, fused=True
        )

    def run(
        self, batches: Iterable[Batch], loss_of: Callable[[Batch], torch.Tensor]
    ) -> Iterator[float]:
        """Give the loss after each step. `batches` starts with the one for the next step."""
        batches = iter(batches)
        while self._share(0) < 1:
            started = time.monotonic()
            if (batch := next(batches, None)) is None:
                return
            rising, falling = self._share(1) / _WARM_UP, (1 - self._share(0)) / (1 - _WARM_UP)
            share = max(min(rising, falling, 1), _MIN_RATE)
            self._optimizer.param_groups[0]["lr"] = self._rate * share
            loss = loss_of(batch)
            loss.backward()  # type: ignore[no-untyped-call]
            if torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0).isfinite():
                self._optimizer.step()
            self._optimizer.zero_grad()
            value = loss.item()
            self.step, self.spent = self.step + 1, self.spent + time.monotonic() - started
            yield value

    def _share(self, ahead: int) -> float:
        """Give the share of the run that will be over after `ahead` more steps."""
        spent = self.spent * (1 + ahead / max(self.step, 1))
        return max((self.step + ahead) / self._steps, spent / self._seconds)

    def state(self, moments: bool = True) -> dict[str, torch.Tensor]:
        """Give what `resume` needs. A finished run does not need the optimizer's moments."""
        tensors = {"progress": torch.tensor([self.step, self.spent], dtype=torch.float64)}
        for name, weight in self.weights.items():
            parts = {
                "weight": weight.detach(),
                **(self._optimizer.state[weight] if moments else {}),
            }
            tensors |= {f"{name} {part}": tensor for part, tensor in parts.items()}
        return tensors

    def resume(self, state: dict[str, torch.Tensor]) -> None:
        step, self.spent = state["progress"].tolist()
        self.step = int(step)
        for key, tensor in state.items():
            name, _, part = key.partition(" ")
            if part == "weight":
                self.weights[name].data.copy_(tensor)
            elif part:
                weight = self.weights[name]
                self._optimizer.state[weight][part] = tensor.to(weight.device, copy=True)
