"""Pack related functions into one text, so that each is both a target and the next one's example.

A real prompt spends some 600 tokens on one doc. Here a doc costs only its own function's tokens.
"""

import random
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import PurePosixPath

from docshift.adapters.training.dataset import Dataset, Sample
from docshift.errors import SourceError
from docshift.syntax.languages import language_of
from docshift.workspace.index.example import Example
from docshift.writer.bodies.prompt import is_fit_to_show, with_summary
from docshift.writer.docs.prompt import abridged, demonstration, primer

CHAIN = 6  # functions in a sequence of docs
_BODY_CHAIN = 4  # functions in a sequence of bodies
_BODIES_EVERY = 12  # One sequence of bodies follows this many sequences of docs.
_CODE_CHARACTERS = 400
_HEADER = re.compile(r'(?s).*?:\n    """.*?"""(?=\n)|[^\n]*\n(?:.*?\{(?=\n)|[^\n]*)')

# Pairs of a prompt and its answer. The model reads them as one text, and learns only the answers.
TrainingSequence = list[tuple[str, str]]


def training_sequences(dataset: Dataset, epochs: int) -> Iterator[TrainingSequence]:
    """Give sequences of docs, and now and then one of bodies, in a fixed order."""
    bodies, number = _chains(dataset, -1, _BODY_CHAIN, is_fit_to_show), count(1)
    for epoch in range(epochs):
        for chain in _chains(dataset, epoch, CHAIN, lambda _: True):
            yield doc_sequence(chain)
            if next(number) % _BODIES_EVERY == 0 and (pairs := body_sequence(next(bodies, []))):
                yield pairs


def doc_sequence(chain: list[Example]) -> TrainingSequence:
    pairs: TrainingSequence = []
    for example in chain:
        code = abridged(example.code, _CODE_CHARACTERS)
        (given, answer), *entries = demonstration(example, code, example.doc)
        # The whole primer would cost as many tokens as four of the chain's functions.
        pairs += [(("\n" if pairs else primer(1)) + given, answer), *entries]
    return pairs


def body_sequence(chain: list[Example]) -> TrainingSequence:
    pairs: TrainingSequence = []
    for example in chain:
        language = language_of(PurePosixPath(example.path))
        assert language, "only files of a known language are indexed"
        text = with_summary(example, language)
        if header := _HEADER.match(text):
            opening = "" if pairs else f"{language.line_comment} {example.path}\n\n"
            pairs.append((opening + header[0], text[header.end() :] + "\n\n"))
    return pairs


def _chains(
    dataset: Dataset, seed: int, length: int, suits: Callable[[Example], bool]
) -> Iterator[list[Example]]:
    """Group the functions into chains that use each one once.

    A chain grows by the unused function nearest to its last one, or by any unused one if no near
    one is left. It is then reversed, so that each function follows its best example.
    """
    used: set[str] = set()

    def is_free(sample: Sample) -> bool:
        return sample.key not in used and dataset.admits(sample) and suits(sample.example)

    shuffled = random.Random(seed).sample(dataset.samples, len(dataset.samples))
    starts = filter(is_free, shuffled)
    for first in starts:
        chain = [first]
        used.add(first.key)
        while len(chain) < length:
            related: list[Sample] = []
            with suppress(SourceError):
                related = chain[-1].related()
            if (nearest := next(filter(is_free, related), None) or next(starts, None)) is None:
                break
            chain.append(nearest)
            used.add(nearest.key)
        yield [sample.example for sample in reversed(chain)]
