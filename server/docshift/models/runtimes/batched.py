"""The fast runtime: it decodes all slots in one batch, with prompt-lookup speculation."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from docshift.models.files import read_json
from docshift.models.interface import DOUBT, EMBEDDED_TOKENS, TEMPERATURE, CancelCheck, Slot, Usage
from docshift.models.runtimes.kv_cache import BranchingCache, Decoder, common_start
from docshift.models.runtimes.lora import read_lora
from docshift.models.runtimes.penalties import choose_token
from docshift.models.runtimes.weights import Shape


@dataclass
class _Answer:
    slot: Slot
    pending: list[int]  # tokens that the next pass must process; empty once the slot is finished
    rng: np.random.Generator | None
    tokens: list[int] = field(default_factory=list)
    text: str = ""
    marks: list[int] = field(default_factory=list)  # offsets in the text, in order

    @property
    def marked_text(self) -> str:
        spans = pairwise([0, *self.marks, len(self.text)])
        return DOUBT.join(self.text[start:end] for start, end in spans)


class BatchedRuntime:
    def __init__(self, folder: Path, decoder: Decoder) -> None:
        config = read_json(folder / "config.json")
        self._shape, self._decoder = Shape.of(folder), decoder
        self._eos_tokens = set(np.ravel(config.get("eos_token_id") or 0).tolist())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # Control tokens in source stay text.
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._cache = BranchingCache(decoder)
        self.usage = Usage()

    def use(self, adapter: Path | None) -> None:
        self._cache.keep(0)  # The cache was computed with another adapter.
        self._decoder.adapt(read_lora(adapter, self._shape) if adapter else {})

    def fill(self, prefix: str, slots: Sequence[Slot], check: CancelCheck) -> list[str]:
        cues = [self._tokenizer.encode(slot.cue, add_special_tokens=False).ids for slot in slots]
        longest = max(len(cue) + slot.max_tokens for cue, slot in zip(cues, slots, strict=True))
        room = self._shape.context - longest - self._decoder.tokens_per_pass
        prompt = self._tokenizer.encode(prefix or "\n").ids[-max(room, 1) :]
        started = time.perf_counter()
        self.usage.read += (
            len(prompt) - common_start(self._cache._prefix, prompt) + sum(map(len, cues))
        )
        self._cache.prefill(prompt, check)
        self.usage.reading_seconds += -started + (started := time.perf_counter())
        answers = [
            _Answer(slot, cue, None if slot.seed is None else np.random.default_rng(slot.seed))
            for slot, cue in zip(slots, cues, strict=True)
        ]
        while active := {n: answer for n, answer in enumerate(answers) if answer.pending}:
            check()
            most = max(self._decoder.tokens_per_pass // len(active) - 1, 0)
            guesses = {n: _speculate(prompt + cues[n] + active[n].tokens, most) for n in active}
            inputs = {n: active[n].pending + guesses[n] for n in active}
            logits = self._cache.advance(inputs, [1 + len(guesses[n]) for n in active])
            for n, rows in zip(active, logits, strict=True):
                self._cache.drop(n, len(guesses[n]) - self._extend(active[n], rows, guesses[n]))
        self.usage.written += sum(len(answer.tokens) for answer in answers)
        self.usage.writing_seconds += time.perf_counter() - started
        return [answer.marked_text for answer in answers]

    def embed(self, text: str) -> np.ndarray:
        tokens = self._tokenizer.encode(text or " ").ids[:EMBEDDED_TOKENS]
        states = self._cache.states(tokens)
        return np.asarray(states.mean(axis=0))

    def _extend(self, answer: _Answer, rows: np.ndarray, guess: list[int]) -> int:
        """Choose tokens until one differs from the speculated ones. Give how many matched."""
        slot, answer.pending = answer.slot, []

        def decode_with(token: int) -> str:
            return self._tokenizer.decode([*answer.tokens, token]) + "\n" * (
                token in self._eos_tokens
            )

        for accepted, logits in enumerate(rows):
            noise = TEMPERATURE * answer.rng.gumbel(size=len(logits)) if answer.rng else 0
            token = choose_token(slot, logits + noise, answer.text, decode_with)
            if token in self._eos_tokens:
                answer.text += slot.ending
                break
            if slot.doubt:
                weights = np.exp(logits - logits.max())
                if weights[token] < slot.doubt * weights.sum():
                    answer.marks.append(len(answer.text))
            answer.tokens.append(token)
            answer.text = self._tokenizer.decode(answer.tokens)
            if len(answer.tokens) >= slot.max_tokens or slot.is_finished(answer.text):
                break
            if [token] != guess[accepted : accepted + 1]:
                answer.pending = [token]
                break
        return accepted


def _speculate(tokens: list[int], count: int) -> list[int]:
    """Give the tokens that followed the most recent earlier occurrence of the last 4, 2 or 1."""
    text = "".join(map(chr, tokens))
    for size in (4, 2, 1):
        if count and (at := text.rfind(text[-size:], 0, -1)) >= 0:
            return tokens[at + size : at + size + min(count, 2 * size)]
    return []
