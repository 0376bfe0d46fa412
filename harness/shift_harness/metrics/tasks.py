"""The metrics of each task. The first is the one that methods are compared by."""

from collections.abc import Callable, Sequence

from shift_harness.metrics import text
from shift_harness.metrics.codebleu import codebleu
from shift_harness.metrics.metric import Counts, Metric, Pair, mean, ratio


def _outcomes(pair: Pair) -> Counts:
    """For each label, count whether it is correctly predicted, predicted, and real."""
    sides = ((pair.output == label, pair.reference == label) for label in "10")
    return [count for predicted, real in sides for count in (predicted and real, predicted, real)]


def _macro(score: Callable[[float, float, float], float]) -> Metric:
    """Average over the labels that occur, which is what gives CodeXGLUE's known answers."""

    def average(sums: Counts) -> float:
        scores = [score(*counts) for counts in (sums[:3], sums[3:]) if any(counts)]
        return 100 * ratio(sum(scores), len(scores))

    return Metric(_outcomes, average, "macro")


def _f1(right: float, predicted: float, real: float) -> float:
    return ratio(2 * right, predicted + real)


def _of_code(tokenize: text.Tokenize) -> dict[str, Metric]:
    return {**codebleu(tokenize), "bleu": text.code_bleu(tokenize), **_OF_ANY_TEXT}


_OF_ANY_TEXT = {
    "sacrebleu": text.SACREBLEU,
    "chrf": text.CHRF,
    "rouge_l": text.ROUGE_L,
    "exact_match": text.EXACT_MATCH,
}
_ACCURACY = {"accuracy": mean(lambda pair: 100 * (pair.output == pair.reference), "labels")}
_F1 = {
    "f1": _macro(_f1),
    "precision": _macro(lambda right, predicted, real: ratio(right, predicted)),
    "recall": _macro(lambda right, predicted, real: ratio(right, real)),
    "f1_positive": Metric(_outcomes, lambda sums: 100 * _f1(*sums[:3]), "label-1"),
}

METRICS: dict[str, dict[str, Metric]] = {
    "summarize": {"bleu": text.SENTENCE_BLEU, **_OF_ANY_TEXT, "parroted": text.PARROTED},
    "generate": _of_code(text.code_tokens),
    # As published: BLEU comes first, and these files are not tokenized further.
    "translate": {"bleu": text.code_bleu(str.split)} | _of_code(str.split),
    "clone": _F1 | _ACCURACY,
    "defect": _ACCURACY | _F1,
}


def headline(task: str) -> str:
    return next(iter(METRICS[task]))


def headline_score(task: str, pairs: Sequence[Pair]) -> float:
    metric = METRICS[task][headline(task)]
    return metric.score([sum(counts) for counts in zip(*map(metric.count, pairs), strict=True)])
