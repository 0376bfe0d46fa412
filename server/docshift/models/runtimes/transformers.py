"""Any causal or encoder-decoder model that transformers knows, on any device."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch

from docshift.models.interface import EMBEDDED_TOKENS, TEMPERATURE, CancelCheck, Request, Slot
from docshift.models.runtimes.penalties import choose_token
from docshift.models.runtimes.precision import precision
from docshift.models.runtimes.pretrained import load_pretrained
from docshift.models.runtimes.tokens import ANCHOR, decode_after

_BATCH = 8


class TorchRuntime:
    lanes = 1

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self._model, self._tokenizer = model, tokenizer
        self._causal = not model.config.is_encoder_decoder
        self._anchor = tokenizer.encode(ANCHOR, add_special_tokens=False) if self._causal else []
        positions = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        self._context: int = min(positions or 8192, tokenizer.model_max_length)

    @classmethod
    def load(cls, folder: Path, device: str, threads: int) -> "TorchRuntime":
        torch.set_num_threads(threads)
        return cls(*load_pretrained(folder, device, precision(device)))

    def use(self, adapter: Path | None) -> None:
        if hasattr(self._model, "unload"):
            self._model = self._model.unload()
        if adapter:
            from peft import PeftModel

            self._model = PeftModel.from_pretrained(self._model, adapter).eval()

    def fill(self, prefix: str, slots: Sequence[Slot], check: CancelCheck) -> list[str]:
        # `generate` samples for all of a batch or for none of it.
        alike = (list(group) for _, group in groupby(slots, lambda slot: slot.seed is None))
        batches = (each[n : n + _BATCH] for each in alike for n in range(0, len(each), _BATCH))
        return [text for batch in batches for text in self._generate(prefix, batch, check)]

    def advance(self, requests: Sequence[Request], check: CancelCheck) -> dict[Request, list[str]]:
        return {requests[0]: self.fill(requests[0].prefix, requests[0].slots, check)}

    @torch.inference_mode()
    def embed(self, text: str) -> np.ndarray:
        ids = self._tokenizer(text or " ", return_tensors="pt")["input_ids"][:, :EMBEDDED_TOKENS]
        reader = self._model.get_decoder() if self._causal else self._model.get_encoder()
        states = reader(input_ids=ids.to(self._model.device)).last_hidden_state
        return np.asarray(states[0].float().mean(dim=0).cpu())

    @torch.inference_mode()
    def _generate(self, prefix: str, slots: Sequence[Slot], check: CancelCheck) -> list[str]:
        most = max(slot.max_tokens for slot in slots)
        inputs = self._tokenizer(
            [prefix + slot.cue for slot in slots],
            padding=True,
            truncation=True,
            max_length=self._context - most * self._causal,
            return_tensors="pt",
            return_token_type_ids=False,
        ).to(self._model.device)
        start = inputs["input_ids"].shape[1] if self._causal else 1
        ends = torch.tensor(self._model.generation_config.eos_token_id or 0).flatten().tolist()
        texts, done = [""] * len(slots), [False] * len(slots)

        def finished(sequences: torch.Tensor, *_: Any, **__: Any) -> torch.Tensor:
            check()
            for row, tokens in enumerate(sequences[:, start:].tolist()):
                if not done[row]:
                    slot, ended = slots[row], tokens[-1] in ends
                    text = self._decode(tokens)
                    texts[row] = text + slot.ending * ended
                    done[row] = ended or slot.is_finished(text) or len(tokens) >= slot.max_tokens
            return torch.tensor(done, device=sequences.device)

        def apply_penalties(sequences: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            for row in (row for row, slot in enumerate(slots) if slot.damp and not done[row]):
                decode_with = partial(self._decode_with, sequences[row, start:].tolist(), ends)
                logits = scores[row].float().cpu().numpy()
                token = choose_token(slots[row], logits, texts[row], decode_with)
                scores[row] = -torch.inf
                scores[row, token] = 0
            return scores

        sampling: dict[str, Any] = {"do_sample": False}
        if (seed := slots[0].seed) is not None:
            torch.manual_seed(seed)
            sampling = {"do_sample": True, "temperature": TEMPERATURE}
        self._model.generate(
            **inputs,
            **sampling,
            num_beams=1,
            repetition_penalty=1.0,
            max_new_tokens=most,
            pad_token_id=self._tokenizer.pad_token_id,
            stopping_criteria=[finished],
            logits_processor=[apply_penalties],
        )
        return texts

    def _decode_with(self, tokens: list[int], ends: list[int], token: int) -> str:
        return self._decode([*tokens, token]) + "\n" * (token in ends)

    def _decode(self, tokens: list[int]) -> str:
        decode = partial(self._tokenizer.decode, skip_special_tokens=True)
        return decode_after(self._anchor, tokens, decode)
