"""CodeBLEU (Ren et al.): the mean of n-gram, keyword, syntax and data-flow match."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from tree_sitter import Node

from docshift.analysis.flow import data_flow
from docshift.config import parse_toml
from docshift.scores.bleu import ORDERS, ngrams
from docshift.syntax.languages import BY_NAME
from docshift.syntax.nodes import text
from shift_harness.corpus.fragment import parse_fragment
from shift_harness.metrics.metric import Counts, Metric, Pair, ratio
from shift_harness.metrics.text import Tokenize, corpus_bleu, geometric_mean, ngram_counts

Edge = tuple[object, ...]  # whether it is computed, its sources, and its target
_OTHER_WORD = 0.2  # the weight of a word that is no keyword
# Where each part's counts are, and how they give its score.
_PARTS: dict[str, Callable[[Counts], float]] = {
    "ngram": lambda sums: corpus_bleu(sums[:10], smoothing=0),
    "weighted": lambda sums: 100 * geometric_mean(sums[10:18]),
    "syntax": lambda sums: 100 * ratio(*sums[18:20]),
    "dataflow": lambda sums: 100 * ratio(*sums[20:22]),
}


def codebleu(tokenize: Tokenize) -> dict[str, Metric]:
    """Give the metric and its four parts, which share their counts."""
    count, signature = partial(_count, tokenize), f"equal-weights,{tokenize.__name__}"
    parts = {f"codebleu_{name}": Metric(count, score, "") for name, score in _PARTS.items()}
    return {"codebleu": Metric(count, _score, signature), **parts}


def _score(sums: Counts) -> float:
    """Where no reference has any data flow, the other three parts make the score."""
    parts = [score(sums) for name, score in _PARTS.items() if name != "dataflow" or sums[21]]
    return sum(parts) / len(parts)


def _count(tokenize: Tokenize, pair: Pair) -> Counts:
    ours, theirs = tokenize(pair.output), tokenize(pair.reference)
    counts, keywords = ngram_counts(ours, theirs), _keywords(pair.language)
    for order in ORDERS:  # Published figures take this part as recall.
        wanted = ngrams(theirs, order)
        for grams in (wanted & ngrams(ours, order), wanted):
            light = sum(n for gram, n in grams.items() if order == 1 and gram[0] not in keywords)
            counts.append(grams.total() - (1 - _OTHER_WORD) * light)
    written, real = (_parse(code, pair.language) for code in (pair.output, pair.reference))
    shapes, wanted_shapes = set(_subtrees(written)), _subtrees(real)
    counts += [sum(shape in shapes for shape in wanted_shapes), len(wanted_shapes)]
    # One extra variable shifts every later rank, so edges may also be matched by name.
    edges, wanted_edges = _edges(written), _edges(real)
    matched = max((keyed(edges) & keyed(wanted_edges)).total() for keyed in (_by_rank, Counter))
    return [*counts, matched, len(wanted_edges)]


@cache
def _keywords(language: str) -> frozenset[str]:
    family = BY_NAME[language].family if language in BY_NAME else language
    table = parse_toml(Path(__file__).with_name("keywords.toml").read_bytes())
    return frozenset(table[family].split())


def _parse(code: str, language: str) -> Node:
    lines = code.strip("\r\n").split("\n")
    margin = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
    source = "\n".join(line.removeprefix(margin) for line in lines)
    return parse_fragment(source.encode("utf-8", "replace"), language)[0]


def _subtrees(root: Node) -> list[int]:
    """Give the shape of each subtree: its kinds of node, without names or values."""
    nodes = [root]
    for node in nodes:
        nodes += [child for child in node.children if "comment" not in child.type]
    shapes: dict[int, int] = {}
    for node in reversed(nodes):
        inner = (shapes[child.id] for child in node.named_children if child.id in shapes)
        shapes[node.id] = hash((node.kind_id, *inner))
    return [shapes[node.id] for node in nodes if node.child_count]


def _edges(root: Node) -> list[Edge]:
    leaves, flows = data_flow(root)
    linked = {source for flow in flows.values() for source in flow.sources}
    return [
        (
            flow.computed,
            *dict.fromkeys(text(leaves[n]) for n in sorted(flow.sources)),
            text(leaves[number]),
        )
        for number, flow in sorted(flows.items())
        if flow.sources or number in linked
    ]


def _by_rank(edges: list[Edge]) -> Counter[Edge]:
    """Count the edges with each name replaced by its rank in order of appearance."""
    ranks: dict[object, int] = {}
    return Counter(
        (computed, *(ranks.setdefault(name, len(ranks)) for name in names))
        for computed, *names in edges
    )
