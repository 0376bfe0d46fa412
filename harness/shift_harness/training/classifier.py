"""Any backbone with a head that labels a function, or a pair of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from docshift.models.runtimes.pretrained import load_pretrained

Texts = Sequence[str]

_GAIN = 8  # The head starts at zero, so it must learn faster than the backbone.
_BATCH = 32


class Classifier(torch.nn.Module):
    def __init__(self, folder: Path, device: str, inputs: int, tokens: int) -> None:
        super().__init__()
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        model, self._tokenizer = load_pretrained(
            folder, device, torch.float32, transformers.AutoModel
        )
        self._tokenizer.padding_side = self._tokenizer.truncation_side = "right"
        self._tokens = min(tokens, self._tokenizer.model_max_length)
        self.backbone: Any = model.get_encoder() if model.config.is_encoder_decoder else model
        if device == "cpu":  # where the fused kernel's gradient is slower on short texts
            self.backbone.set_attn_implementation("eager")
        with torch.no_grad():
            width = self._features([["a"] * inputs]).shape[1]
        self.head = torch.nn.Linear(width, 1, device=device)
        for weight in self.head.parameters():
            torch.nn.init.zeros_(weight)

    def loss(self, batch: Sequence[tuple[Texts, str]]) -> torch.Tensor:
        logits = self._logits([texts for texts, _ in batch])
        labels = logits.new_tensor([int(label) for _, label in batch])
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, labels)

    @torch.no_grad()
    def labels(self, samples: Sequence[Texts]) -> list[str]:
        training = self.training
        self.eval()
        batches = (samples[n : n + _BATCH] for n in range(0, len(samples), _BATCH))
        logits = [logit for batch in batches for logit in self._logits(batch).tolist()]
        self.train(training)
        return [str(int(logit > 0)) for logit in logits]

    def _logits(self, samples: Sequence[Texts]) -> torch.Tensor:
        logits: torch.Tensor = self.head(self._features(samples))
        return _GAIN * logits[:, 0].float()

    def _features(self, samples: Sequence[Texts]) -> torch.Tensor:
        """Give a function's mean hidden state. For a pair, give their product and distance."""
        inputs = self._tokenizer(
            [text or " " for texts in samples for text in texts],
            padding=True,
            truncation=True,
            max_length=self._tokens,
            return_tensors="pt",
            return_token_type_ids=False,
        ).to(self.backbone.device)
        mask = inputs["attention_mask"][..., None]
        means = (self.backbone(**inputs).last_hidden_state.float() * mask).sum(1) / mask.sum(1)
        means = torch.nn.functional.layer_norm(means, means.shape[1:])
        first, *other = means.view(len(samples), -1, means.shape[1]).unbind(1)
        return torch.cat([first * other[0], (first - other[0]).abs()], 1) if other else first
