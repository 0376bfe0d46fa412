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
from docshift.writer.docs.prompt import PRIMER, abridged, demonstration

CHAIN = 6  # functions
_BODY_CHAIN = 4
_BODIES_EVERY = 12  # lessons
_CODE_CHARACTERS = 400
_HEADER = re.compile(r'(?s).*?:\n    """.*?"""(?=\n)|[^\n]*\n(?:.*?\{(?=\n)|[^\n]*)')

Turns = list[tuple[str, str]]


def lessons(material: Dataset, epochs: int) -> Iterator[Turns]:
    """Give lessons on docs, and now and then one on bodies, in a fixed order."""
    bodies, number = _chains(material, -1, _BODY_CHAIN, is_fit_to_show), count(1)
    for epoch in range(epochs):
        for chain in _chains(material, epoch, CHAIN, lambda _: True):
            yield doc_lesson(chain)
            if next(number) % _BODIES_EVERY == 0 and (turns := body_lesson(next(bodies, []))):
                yield turns


def doc_lesson(chain: list[Example]) -> Turns:
    turns: Turns = []
    for example in chain:
        code = abridged(example.code, _CODE_CHARACTERS)
        (given, answer), *entries = demonstration(example, code, example.doc)
        turns += [(("\n" if turns else PRIMER) + given, answer), *entries]
    return turns


def body_lesson(chain: list[Example]) -> Turns:
    turns: Turns = []
    for example in chain:
        language = language_of(PurePosixPath(example.path))
        assert language, "only files of a known language are indexed"
        text = with_summary(example, language)
        if header := _HEADER.match(text):
            opening = "" if turns else f"{language.line_comment} {example.path}\n\n"
            turns.append((opening + header[0], text[header.end() :] + "\n\n"))
    return turns


def _chains(
    material: Dataset, seed: int, length: int, suits: Callable[[Example], bool]
) -> Iterator[list[Example]]:
    """Use each function once, after the nearest that is still free, or else after any."""
    used: set[str] = set()

    def is_free(specimen: Sample) -> bool:
        return specimen.key not in used and material.admits(specimen) and suits(specimen.example)

    shuffled = random.Random(seed).sample(material.specimens, len(material.specimens))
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
        yield [specimen.example for specimen in reversed(chain)]
