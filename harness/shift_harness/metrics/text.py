"""Metrics that compare two texts by their words or characters."""

import math
import re
from collections.abc import Callable
from typing import Any

import sacrebleu

from docshift.scores.bleu import ORDERS, is_parroted, ngrams, smoothed_bleu
from shift_harness.metrics.metric import Counts, Metric, Pair, mean, ratio

Tokenize = Callable[[str], list[str]]


def code_tokens(code: str) -> list[str]:
    return re.findall(r"\w+|\S", code)


def ngram_counts(ours: list[str], theirs: list[str]) -> list[float]:
    """Give both lengths, then for each order the n-grams that match and those that were tried."""
    counts: list[float] = [len(ours), len(theirs)]
    for order in ORDERS:
        grams = ngrams(ours, order)
        counts += [(grams & ngrams(theirs, order)).total(), grams.total()]
    return counts


def corpus_bleu(sums: Counts, smoothing: float = 1) -> float:
    ours, theirs, *pairs = sums
    brevity = math.exp(min(0, 1 - theirs / ours)) if ours else 0
    return 100 * brevity * geometric_mean([count + smoothing for count in pairs])


def geometric_mean(pairs: Counts) -> float:
    """Average the shares that alternating matches and totals give. No match counts as a tenth."""
    shares = [ratio(pairs[n] or 0.1, pairs[n + 1]) for n in range(0, len(pairs), 2)]
    return math.pow(math.prod(shares), 1 / len(shares)) if pairs[0] else 0.0


def code_bleu(tokenize: Tokenize) -> Metric:
    """Corpus BLEU with one added to every count, as CodeXGLUE has it for code."""
    return Metric(
        lambda pair: ngram_counts(tokenize(pair.output), tokenize(pair.reference)),
        corpus_bleu,
        f"corpus,add-1,{tokenize.__name__}",
    )


def _rouge_l(pair: Pair) -> float:
    ours, theirs = (re.findall(r"[^\W_]+", text.lower()) for text in (pair.output, pair.reference))
    row = [0] * (len(theirs) + 1)
    for word in ours:
        above, row = row, [0]
        for n, other in enumerate(theirs):
            row.append(above[n] + 1 if word == other else max(above[n + 1], row[n]))
    return 100 * ratio(2 * row[-1], len(ours) + len(theirs))


def _from_sacrebleu(metric: Any) -> Metric:
    # Its own significance tests work from these two methods, which are not public.
    metric.corpus_score(["a"], [["a"]])  # It has no signature before it has scored.
    return Metric(
        lambda pair: metric._extract_corpus_statistics([pair.output], [[pair.reference]])[0],
        lambda sums: float(metric._compute_score_from_stats(list(sums)).score),
        metric.get_signature().format(short=True).replace("|", ","),
    )


SENTENCE_BLEU = mean(lambda pair: smoothed_bleu(pair.output, pair.reference), "sentence,codexglue")
SACREBLEU = _from_sacrebleu(sacrebleu.BLEU(force=True))
CHRF = _from_sacrebleu(sacrebleu.CHRF())
ROUGE_L = mean(_rouge_l, "f1,words")
EXACT_MATCH = mean(lambda pair: 100 * (pair.output.strip() == pair.reference.strip()), "stripped")
PARROTED = mean(lambda p: 100 * is_parroted(p.output, p.reference, p.examples), "under-60")
