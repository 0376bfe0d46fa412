"""Sentence BLEU-4, tokenized and smoothed as CodeXGLUE does for summaries."""

import math
import re
from collections import Counter
from collections.abc import Sequence

ORDERS = (1, 2, 3, 4)
_PARROTED_BELOW = 60  # A copied summary counts as parroted if its BLEU is lower than this.


def ngrams(tokens: Sequence[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(tokens[start:] for start in range(order)), strict=False))


def sentence_tokens(text: str) -> list[str]:
    return re.findall(r"[^\W_]+|\S", text.lower())


def smoothed_bleu(text: str, reference: str) -> float:
    ours, theirs = sentence_tokens(text), sentence_tokens(reference)
    product = 1.0
    for order in ORDERS:
        grams, extra = ngrams(ours, order), order > 1
        product *= ((grams & ngrams(theirs, order)).total() + extra) / (grams.total() + extra or 1)
    brevity = math.exp(min(0, 1 - (len(theirs) + 1) / (len(ours) + 1)))
    return 100 * brevity * math.pow(product, 1 / len(ORDERS))


def is_parroted(text: str, reference: str, examples: Sequence[str]) -> bool:
    """Whether a summary is an example's word for word, and far from the real one."""
    words = re.findall(r"\w+", text.lower())
    copied = any(re.findall(r"\w+", example.lower()) == words for example in examples)
    return copied and smoothed_bleu(text, reference) < _PARROTED_BELOW
