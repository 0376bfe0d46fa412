"""An audit's figures, for one half of one sample."""

import math
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from shift_harness.audit.docs import AuditedDoc
from shift_harness.audit.label_files import LABELS, Label
from shift_harness.audit.sentences import Key
from shift_harness.domains.convention import CONVENTION
from shift_harness.groups import group_by
from shift_harness.metrics.bootstrap import Estimate, Tally, paired
from shift_harness.metrics.metric import Pair, mean
from shift_harness.metrics.text import SENTENCE_BLEU

UNLABELLED = "unlabelled"
_Z = statistics.NormalDist().inv_cdf(0.975)
_SHARE = mean(lambda pair: 100 * (pair.output == pair.reference), "")


def outcome(doc: AuditedDoc, labels: Mapping[Key, Label]) -> str:
    """Say what a doc is. One false sentence decides; otherwise every sentence needs a label."""
    if doc.declined is not None:
        return "declined"
    found = {labels[each.key].label if each.key in labels else UNLABELLED for each in doc.sentences}
    return next((each for each in ("false", UNLABELLED, "informative") if each in found), "empty")


def scores(docs: Sequence[AuditedDoc], labels: Mapping[Key, Label]) -> dict[str, Any]:
    outcomes, first = Counter(outcome(doc, labels) for doc in docs), docs[0].symbol
    decided = sum(outcomes[label] for label in LABELS)
    used = [labels[each.key] for doc in docs for each in doc.sentences if each.key in labels]
    seconds = [doc.seconds for doc in docs if not doc.cached]
    return {
        "sample": first.sample,
        "half": first.half,
        "symbols": len(docs),
        "packages": len({doc.symbol.package for doc in docs}),
        "docs": {label: rate(outcomes[label], decided) for label in LABELS}
        | {name: rate(outcomes[name], len(docs)) for name in (UNLABELLED, "declined")},
        "sentences": _by_section(docs, labels),
        "labelled_by": dict(Counter(label.by for label in used)),
        **(_against_real_docs(docs) if first.sample == "libraries" else {}),
        "seconds": {
            "median": statistics.median(seconds) if seconds else None,
            "mean": statistics.fmean(seconds) if seconds else None,
            "timed": len(seconds),
        },
    }


def rate(count: int, total: int) -> dict[str, Any]:
    """Give a percentage with Wilson's 95% interval, which unlike a bootstrap's holds near 0."""
    if not total:
        return {"count": 0, "of": 0, "value": None, "interval": None}
    middle, scale = count + _Z**2 / 2, 100 / (total + _Z**2)
    spread = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4)
    low, high = scale * (middle - spread), scale * (middle + spread)
    interval = low if count else 0.0, high if count < total else 100.0  # exact, despite rounding
    return {"count": count, "of": total, "value": 100 * count / total, "interval": interval}


def _by_section(docs: Sequence[AuditedDoc], labels: Mapping[Key, Label]) -> dict[str, Any]:
    """Give each label's share of the labelled sentences. A resample draws whole docs."""
    sentences = [each for doc in docs for each in doc.sentences]
    result: dict[str, Any] = {}
    for section, part in (group_by(sentences, lambda e: e.section) | {"all": sentences}).items():
        known = [labels[each.key] for each in part if each.key in labels]
        result[section] = {name: _share(known, name) for name in LABELS}
        result[section][UNLABELLED] = len(part) - len(known)
    return result


def _share(labels: Sequence[Label], name: str) -> dict[str, Any]:
    counted = rate(sum(each.label == name for each in labels), len(labels))
    if counted["count"] in (0, len(labels)):  # Every resample would be the same.
        return counted
    by_doc = group_by(labels, lambda each: each.sentence.symbol)
    pairs = {doc: [Pair(each.label, name) for each in same] for doc, same in by_doc.items()}
    return counted | _fields(Tally({name: _SHARE}, pairs).estimate(name))


def _against_real_docs(docs: Sequence[AuditedDoc]) -> dict[str, Any]:
    """A declined doc counts as an empty summary, and has no convention to compare."""
    written = [doc for doc in docs if doc.declined is None]
    metrics = {"bleu": SENTENCE_BLEU}
    ours = Tally(metrics, {d.symbol.id: [Pair(d.summary, d.real_summary)] for d in docs})
    copied = Tally(metrics, {d.symbol.id: [Pair(d.nearest_summary, d.real_summary)] for d in docs})
    defined = copied.scores("bleu").all()
    ratio = paired(np.divide, (ours, "bleu"), (copied, "bleu")) if defined else None
    return {
        "bleu": _fields(ours.estimate("bleu")),
        "copy_nearest_bleu": _fields(copied.estimate("bleu")),
        "bleu_ratio": _fields(ratio),
        "same_convention": rate(sum(not doc.differs for doc in written), len(written)),
        "convention_differs": {p: sum(p in doc.differs for doc in written) for p in CONVENTION},
    }


def _fields(estimate: Estimate | None) -> dict[str, Any]:
    return {"value": estimate and estimate.value, "interval": estimate and estimate.interval}
