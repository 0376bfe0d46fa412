"""What every model offers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

# Called often during long work. It raises `Cancelled` to stop that work.
CancelCheck = Callable[[], None]


# Raise it when a runtime would answer differently: converted models and kept answers go stale.
RUNTIME_VERSION = 2
EMBEDDED_TOKENS = 64  # of a text that a language model is asked for its own vector of
TEMPERATURE = 0.6  # of a slot that has a seed
# The end of a line, or the start of a second sentence.
ONE_SENTENCE = r"\S.*\n|[a-z`)]{3}[.!?] +[A-Z]"


@dataclass(frozen=True)
class Slot:
    """One text for the model to finish, after the prefix that all slots share."""

    cue: str
    max_tokens: int
    stop: str = ONE_SENTENCE  # a regular expression, found in a finished text
    ending: str = "\n"  # stands for the model's own end of text
    seed: int | None = None  # to sample with; without one, the likeliest token is taken
    # Patterns, each with what a token loses, in nats, by starting a match or its last group.
    # An endpoint cannot do this, so it is no substitute for checking the answer.
    damp: tuple[tuple[str, float], ...] = ()

    def is_finished(self, text: str) -> bool:
        return bool(re.search(self.stop, text))


class Model(Protocol):
    def fill(self, prefix: str, slots: Sequence[Slot], check: CancelCheck) -> list[str]:
        """Continue `prefix + slot.cue` for each slot, until it is finished or out of tokens."""


def never_cancelled() -> None:
    """The `CancelCheck` of work that nobody can cancel."""
