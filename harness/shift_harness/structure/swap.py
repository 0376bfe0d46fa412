"""Swap the identifiers of one function among themselves."""

import random
from collections.abc import Iterator

from tree_sitter import Node

from shift_harness.corpus.fragment import parse_fragment

_OTHER_NAMES = ("name", "variable_name", "constant", "instance_variable", "class_variable")


def is_identifier(leaf: Node) -> bool:
    kind = leaf.type
    return "identifier" in kind or kind in _OTHER_NAMES


def swap(code: str, language: str, rate: float, seed: object, unit: str = "occurrences") -> str:
    data = code.encode("utf-8", "replace")
    root, offset = parse_fragment(data, language)
    spans = [(start - offset, end - offset) for start, end in identifiers(root)]
    return permuted(data, spans, rate, random.Random(f"{seed} {code}"), unit).decode()


def identifiers(root: Node) -> Iterator[tuple[int, int]]:
    """Give each identifier's byte span. A sigil such as `$` is left out, so it stays in place."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.child_count:
            pending += reversed(node.children)
        elif node.is_named and is_identifier(node) and (name := (node.text or b"").lstrip(b"@$#")):
            yield node.end_byte - len(name), node.end_byte


def permuted(
    data: bytes, spans: list[tuple[int, int]], rate: float, rng: random.Random, unit: str
) -> bytes:
    """Permute `rate` percent of the spans or, if `unit` is `names`, of the distinct names."""
    texts = [data[start:end] for start, end in spans]
    places = {text: number for number, text in enumerate(texts)}
    keys = [places[text] for text in texts] if unit == "names" else range(len(texts))
    units = sorted(set(keys))
    chosen = rng.sample(units, round(len(units) * rate / 100))
    moves = dict(zip(chosen, rng.sample(chosen, len(chosen)), strict=True))
    pieces, at = list[bytes](), 0
    for key, (start, end) in zip(keys, spans, strict=True):
        pieces += data[at:start], texts[moves.get(key, key)]
        at = end
    return b"".join([*pieces, data[at:]])
