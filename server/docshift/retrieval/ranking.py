"""How likely an example's doc is to suit other code.

The weights were fitted to rank summaries by BLEU on the harness's tuning packages.
"""

import re
from pathlib import PurePosixPath

from docshift.analysis.words import stems, words
from docshift.syntax.symbols import Symbol
from docshift.workspace.index.example import Example

_COMPARED = 600  # characters of code
_NEAR_DUPLICATE = 0.35  # Jaccard similarity of token trigrams


class Similarity:
    def __init__(self, path: str, symbol: Symbol, code: str) -> None:
        self._path, self._symbol = path, symbol
        self._name = words(symbol.name)
        self._trigrams = _trigrams(code)
        self._stems = stems(f"{symbol.owner} {code[: 2 * _COMPARED]}")

    def of(self, example: Example) -> float:
        symbol, name = self._symbol, words(example.name)
        in_summary = stems(" ".join(word for word in words(example.doc.summary) if len(word) > 3))
        # Words that are about the example's own code, and not about ours.
        specific = (in_summary - self._stems) & stems(f"{example.qualified_name} {example.code}")
        return (
            1.7 * _jaccard(set(name), set(self._name))
            + 0.7 * (name[:1] == self._name[:1])
            + 0.4 * (name[-1:] == self._name[-1:])
            + 3.0 * _jaccard(_trigrams(example.code), self._trigrams)
            + 1.0 * _jaccard(set(example.declared), set(symbol.param_names))
            + (1.3 * len(in_summary & self._stems) - 0.7 * len(specific)) / (len(in_summary) + 1)
            - 0.007 * min(len(example.doc.summary), 150)
            + 0.3 * (example.kind == symbol.kind)
            + 1.0 * ((example.kind == "class") == (symbol.kind == "class"))
            + 1.3 * self._nearness(example) * (example.origin == "repo")
        )

    def _nearness(self, example: Example) -> float:
        if example.path != self._path:
            return 0.3 * (PurePosixPath(example.path).parent == PurePosixPath(self._path).parent)
        distance = abs(example.line - self._symbol.line)
        return 0.3 + 0.6 * (example.owner == self._symbol.owner) + 0.25 / (1 + distance / 50)


def are_near_duplicates(first: str, second: str) -> bool:
    return _jaccard(_trigrams(first), _trigrams(second)) >= _NEAR_DUPLICATE


def _trigrams(code: str) -> set[str]:
    tokens = re.findall(r"\w+|\S", code[:_COMPARED])
    return set(map(" ".join, zip(tokens, tokens[1:], tokens[2:], strict=False)))


def _jaccard(first: set[str], second: set[str]) -> float:
    return len(first & second) / (len(first | second) or 1)
