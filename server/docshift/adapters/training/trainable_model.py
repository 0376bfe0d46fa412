"""A causal or encoder-decoder model, and its loss on the answers in training sequences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from docshift.adapters.training.sequences import TrainingSequence

_IGNORED = -100


@dataclass
class TrainableModel:
    model: Any
    tokenizer: Any
    ends: bool = False  # whether the last answer is followed by the end of text
    answer_tokens: int | None = None  # a limit on each answer
    tokens_read: int = 0
    tokens_supervised: int = 0

    def loss(
        self, batch: Sequence[TrainingSequence], weights: dict[str, torch.Tensor] | None = None
    ) -> torch.Tensor:
        """Give the mean over the answers' tokens, with `weights` in place of the model's own."""
        ids, labels = zip(*map(self._encode, batch), strict=True)
        targets = self._padded(labels, _IGNORED)
        inputs = {"input_ids": self._padded(ids, self.tokenizer.pad_token_id)}
        # Padding comes last, so a causal model never sees it. Prompt tuning needs a mask anyway.
        inputs["attention_mask"] = self._padded([[1] * len(each) for each in ids], 0)
        if self.model.config.is_encoder_decoder:
            inputs["decoder_input_ids"] = self.model.prepare_decoder_input_ids_from_labels(targets)
        wanted = targets != _IGNORED
        self.tokens_read += sum(map(len, ids))
        self.tokens_supervised += int(wanted.sum())

        def only_answers(_: object, states: tuple[torch.Tensor]) -> torch.Tensor:
            return states[0][:, -wanted.shape[1] :][wanted]  # A tuned prompt comes first.

        # The output layer is the largest, so run it only at the positions that have a label.
        with self.model.get_output_embeddings().register_forward_pre_hook(only_answers):
            arguments = {**inputs, "use_cache": False}
            logits = torch.func.functional_call(self.model, weights or {}, (), arguments).logits
        return torch.nn.functional.cross_entropy(logits.float(), targets[wanted])

    def _encode(self, sequence: TrainingSequence) -> tuple[list[int], list[int]]:
        """Give the input's tokens, and the token that should come at each output."""
        ids: list[int] = []
        labels: list[int] = []
        for number, (given, answer) in enumerate(sequence, 1):
            opens = number == 1  # As at inference, the tokenizer may add a token of its own.
            prompt_ids = self.tokenizer.encode(given, add_special_tokens=opens, verbose=False)
            answer_ids = self.tokenizer.encode(answer, add_special_tokens=False, verbose=False)
            answer_ids += [self.tokenizer.eos_token_id] * (self.ends and number == len(sequence))
            answer_ids = answer_ids[: self.answer_tokens]
            if self.model.config.is_encoder_decoder:
                ids, labels = ids + prompt_ids, labels + answer_ids
            else:
                ids, labels = (
                    ids + prompt_ids + answer_ids,
                    labels + [_IGNORED] * len(prompt_ids) + answer_ids,
                )
        return (ids, labels) if self.model.config.is_encoder_decoder else (ids[:-1], labels[1:])

    def _padded(self, rows: Sequence[list[int]], value: int) -> torch.Tensor:
        padded = pad_sequence([torch.tensor(row) for row in rows], True, value)
        return padded.to(self.model.device)
