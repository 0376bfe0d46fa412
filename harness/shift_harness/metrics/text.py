"""Metrics that compare two texts by their words or characters."""

import math
import re
from collections.abc import Callable
from typing import Any

import sacrebleu

from docshift.scores.bleu import ORDERS, is_parroted, ngrams, smoothed_bleu
from shift_harness.metrics.metric import Counts, Metric, Pair, mean, ratio

Tokenize = Callable[[str], list[str]]

_BLEU, _CHRF = sacrebleu.BLEU(force=True), sacrebleu.CHRF()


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
    """Average the precisions, given as matches, total, matches, total. 0 matches count as 0.1."""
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


def _sacrebleu_counts(pair: Pair) -> Counts:
    result = _BLEU.corpus_score([pair.output], [[pair.reference]])
    return [result.sys_len, result.ref_len, *result.counts, *result.totals]


def _sacrebleu_score(sums: Counts) -> float:
    lengths, matches, totals = map(int, sums[:2]), list(sums[2:6]), list(sums[6:])
    return float(_BLEU.compute_bleu(matches, totals, *lengths, _BLEU.smooth_method).score)


# sacrebleu has no public way to get chrF's counts, or to score their sums, so both are done here.
def _chrf_counts(pair: Pair) -> Counts:
    """For each order, count the character n-grams of the output, of the reference, and of both."""
    counts = []
    for order in range(1, _CHRF.char_order + 1):
        ours = sacrebleu.extract_char_ngrams(pair.output, order)
        theirs = sacrebleu.extract_char_ngrams(pair.reference, order)
        counts += [ours.total() if theirs else 0, theirs.total(), (ours & theirs).total()]
    return counts


def _chrf_score(sums: Counts) -> float:
    """Give the F-score of the mean precision and recall, over the orders that both sides have."""
    orders = [sums[n : n + 3] for n in range(0, len(sums), 3) if sums[n] and sums[n + 1]]
    precision = ratio(sum(both / ours for ours, _, both in orders), len(orders))
    recall = ratio(sum(both / theirs for _, theirs, both in orders), len(orders))
    weight = _CHRF.beta**2
    return 100 * ratio((1 + weight) * precision * recall, weight * precision + recall)


def _signature(metric: Any) -> str:
    metric.corpus_score(["a"], [["a"]])  # A metric has no signature until it has scored something.
    return str(metric.get_signature().format(short=True).replace("|", ","))


SENTENCE_BLEU = mean(lambda pair: smoothed_bleu(pair.output, pair.reference), "sentence,codexglue")
SACREBLEU = Metric(_sacrebleu_counts, _sacrebleu_score, _signature(_BLEU))
CHRF = Metric(_chrf_counts, _chrf_score, _signature(_CHRF))
ROUGE_L = mean(_rouge_l, "f1,words")
EXACT_MATCH = mean(lambda pair: 100 * (pair.output.strip() == pair.reference.strip()), "stripped")
PARROTED = mean(lambda p: 100 * is_parroted(p.output, p.reference, p.examples), "under-60")
