"""How long and how fast the harness trains."""

from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Plan:
    """The defaults are the paper's, except for the rates and lengths, which it does not give."""

    model: str = "Salesforce/codet5-large"
    steps: int = 500  # of full fine-tuning
    light_steps: int = 1000  # of LoRA and of prompt tuning
    batch: int = 8
    start_steps: int = 150_000  # of a multitask starting point
    start_batch: int = 4
    meta_steps: int = 10_000
    checks: int = 10  # checkpoints that are scored on dev; with none, the last is taken
    rate: float = 5e-5
    lora_rate: float = 3e-3
    prompt_rate: float = 0.03  # times the spread of the model's embeddings
    inner_rate: float = 1e-2  # of MAML's step of plain gradient descent
    dropout: bool = True
    characters: int = 1400  # of what the model is given
    tokens: int = 256  # of what it writes

    def scaled(self, steps: int) -> "Plan":
        """Give fine-tuning this many steps, and scale the other step counts in proportion."""
        names = ("steps", "light_steps", "start_steps", "meta_steps")
        counts: dict[str, Any] = {n: max(getattr(self, n) * steps // self.steps, 1) for n in names}
        return replace(self, **counts)


QUICK = Plan(
    model="google/flan-t5-small",
    steps=8,
    light_steps=8,
    batch=4,
    start_steps=80,
    meta_steps=16,
    checks=0,
    rate=1e-3,
    lora_rate=3e-2,
    prompt_rate=1.0,
    dropout=False,
    characters=200,
    tokens=48,
)
