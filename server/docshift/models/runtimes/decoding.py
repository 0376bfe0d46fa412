"""One request's way through the passes: read its prompt, then write all its slots side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from docshift.errors import ModelError
from docshift.models.interface import DOUBT, TEMPERATURE, Slot
from docshift.models.runtimes.kv_cache import SHARED, BranchingCache, Step
from docshift.models.runtimes.penalties import choose_token
from docshift.models.runtimes.speculation import speculate
from docshift.models.runtimes.tokens import Tokens


@dataclass
class _Answer:
    slot: Slot
    cue: list[int]
    pending: list[int]  # tokens that the next pass must process; empty once the slot is finished
    rng: np.random.Generator | None
    tokens: list[int] = field(default_factory=list)
    text: str = ""
    marks: list[int] = field(default_factory=list)  # offsets in the text, in order

    @property
    def marked_text(self) -> str:
        spans = pairwise([0, *self.marks, len(self.text)])
        return DOUBT.join(self.text[start:end] for start, end in spans)


class Decoding:
    """A lone slot extends the prefix, so a prompt that quotes its answer need not read it again."""

    def __init__(self, tokens: Tokens, prefix: str, slots: Sequence[Slot], context: int) -> None:
        self._tokens = tokens
        cues = [tokens.continuation(slot.cue) for slot in slots]
        longest = max(len(cue) + slot.max_tokens for cue, slot in zip(cues, slots, strict=True))
        self.prompt = tokens.start(prefix)[-max(context - longest, 1) :]
        branches = range(len(slots)) if len(slots) > 1 else [SHARED]
        if len(slots) == 1:
            self.prompt, cues = self.prompt + cues[0][:-1], [cues[0][-1:]]
        self._answers = {
            branch: _Answer(
                slot, cue, cue, None if slot.seed is None else np.random.default_rng(slot.seed)
            )
            for branch, slot, cue in zip(branches, slots, cues, strict=True)
        }
        self._guesses: dict[int, list[int]] = {}  # of the pass under way

    @property
    def texts(self) -> list[str]:
        return [answer.marked_text for answer in self._answers.values()]

    @property
    def written(self) -> int:
        return sum(len(answer.tokens) for answer in self._answers.values())

    def unread(self, cache: BranchingCache) -> int:
        """Count the tokens of the prompt and the cues that no pass has read yet."""
        cues = sum(len(each.pending) for each in self._answers.values() if not each.tokens)
        return max(len(self.prompt) - len(cache.prefix), 0) + cues

    def is_finished(self, cache: BranchingCache) -> bool:
        is_read = len(cache.prefix) >= len(self.prompt)
        return is_read and not any(answer.pending for answer in self._answers.values())

    def next_step(self, cache: BranchingCache, chunk: int, budget: int, sharers: int) -> Step:
        """Plan a pass, of which `sharers` requests share a `budget` of tokens to write.

        Guesses for several slots decide their order in the KV cache, and so how sums are rounded.
        Only a lone slot may therefore guess less because of other requests.
        """
        unread = self.prompt[len(cache.prefix) :]
        inputs, rows = {SHARED: unread[:chunk]}, list[int]()
        active = {n: a for n, a in self._answers.items() if a.pending and len(unread) <= chunk}
        self._guesses = {}
        for branch, answer in active.items():
            most = max(budget // (sharers if branch == SHARED else len(active)) - 1, 0)
            guess = self._guesses[branch] = speculate(
                self.prompt + answer.cue + answer.tokens, most
            )
            inputs[branch] = inputs.get(branch, []) + answer.pending + guess
            end = sum(map(len, inputs.values()))
            rows += range(end - 1 - len(guess), end)
        return cache.extend(inputs, rows)

    def take(self, logits: np.ndarray, cache: BranchingCache) -> None:
        """Choose tokens from the logits of the last step."""
        if not np.isfinite(logits.max(initial=0)):
            raise ModelError("its numbers overflowed; try DOCSHIFT_RUNTIME=torch on the CPU")
        for branch, guess in self._guesses.items():
            rows, logits = np.split(logits, [1 + len(guess)])
            cache.drop(branch, len(guess) - self._extend(self._answers[branch], rows, guess))

    def _extend(self, answer: _Answer, rows: np.ndarray, guess: list[int]) -> int:
        """Choose tokens until one differs from the speculated ones. Give how many matched."""
        slot, answer.pending, ends = answer.slot, [], self._tokens.ends

        def decode_with(token: int) -> str:
            return (
                answer.text + "\n"
                if token in ends
                else self._tokens.decode([*answer.tokens, token])
            )

        for accepted, logits in enumerate(rows):
            noisy = (
                logits + TEMPERATURE * answer.rng.gumbel(size=len(logits)) if answer.rng else logits
            )
            token = choose_token(slot, noisy, answer.text, decode_with)
            if token in ends:
                answer.text += slot.ending
                break
            if slot.doubt:
                weights = np.exp(logits - logits.max())
                if weights[token] < slot.doubt * weights.sum():
                    answer.marks.append(len(answer.text))
            answer.tokens.append(token)
            answer.text = self._tokens.decode(answer.tokens)
            if len(answer.tokens) >= slot.max_tokens or slot.is_finished(answer.text):
                break
            if [token] != guess[accepted : accepted + 1]:
                answer.pending = [token]
                break
        return accepted
