"""Choose the next token of a slot, after applying its penalties."""

import re
from collections.abc import Callable

import numpy as np

from docshift.models.interface import Slot

_CANDIDATES = 12


def choose_token(
    slot: Slot, logits: np.ndarray, text: str, decode_with: Callable[[int], str]
) -> int:
    """Give the best token after `text`. `decode_with` gives the text with a token appended."""
    if not slot.damp:
        return int(np.argmax(logits))
    likeliest = np.argpartition(-logits, _CANDIDATES)[:_CANDIDATES]
    best, choice = -np.inf, 0
    for token in likeliest[np.argsort(-logits[likeliest])].tolist():
        if logits[token] <= best:
            break
        if (score := logits[token] - _penalty(slot, len(text), decode_with(token))) > best:
            best, choice = score, token
    return choice


def _penalty(slot: Slot, known: int, text: str) -> float:
    def is_new(pattern: str) -> bool:
        return any(m.start(m.lastindex or 0) >= known for m in re.finditer(pattern, text))

    return max((nats for pattern, nats in slot.damp if is_new(pattern)), default=0)
