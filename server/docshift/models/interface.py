"""The interface that local models and endpoints share."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

# Called often during long work. It raises `Cancelled` to stop that work.
CancelCheck = Callable[[], None]


# Increase this when a runtime's output changes. It invalidates converted models and cached answers.
RUNTIME_VERSION = 3
EMBEDDED_TOKENS = 64  # A language model embeds only this many tokens of a text.
TEMPERATURE = 0.6  # for sampling, which a slot asks for by having a seed
DOUBT = "\ue000"  # a private-use character
# The end of a line, or the start of a second sentence.
ONE_SENTENCE = r"\S.*\n|[a-z`)]{3}[.!?] +[A-Z]"


@dataclass(frozen=True)
class Slot:
    """One text for the model to finish, after the prefix that all slots share.

    The fields' names are part of the harness's cache keys, so renaming one discards its cache.
    """

    cue: str  # the end of the prompt that is this slot's own, such as "Returns:"
    max_tokens: int
    stop: str = ONE_SENTENCE  # Generation stops once the text matches this regular expression.
    ending: str = "\n"  # appended when the model emits its end-of-text token
    seed: int | None = None  # Without a seed, decoding is greedy.
    # Logit penalties, as (pattern, nats). A token is penalised if it starts a match of the pattern,
    # or of its last group. Endpoints ignore penalties, so callers must still check the answer.
    damp: tuple[tuple[str, float], ...] = ()
    # The answer has a `DOUBT` before each token whose probability is below this. Only the batched
    # runtime marks tokens.
    doubt: float = 0.0

    def is_finished(self, text: str) -> bool:
        return bool(re.search(self.stop, text))


@dataclass(frozen=True, eq=False)
class Request:
    """One call of `fill`, as a local runtime sees it."""

    prefix: str
    slots: Sequence[Slot]
    caller: str = ""  # A caller's next prompt often continues its last.
    background: bool = False


@dataclass
class Usage:
    """The work that the batched runtime has done since its model was loaded."""

    read: int = 0  # tokens of prompts and cues, other than those found in the KV cache
    written: int = 0  # tokens of answers
    reading_seconds: float = 0.0
    writing_seconds: float = 0.0

    def add_pass(self, seconds: float, read: int, tokens: int) -> None:
        """Count a pass over some tokens, of which `read` were a prompt's. They share its time."""
        self.read += read
        self.reading_seconds += seconds * read / tokens
        self.writing_seconds += seconds * (1 - read / tokens)


class Model(Protocol):
    def fill(self, prefix: str, slots: Sequence[Slot], check: CancelCheck) -> list[str]:
        """Continue `prefix + slot.cue` for each slot, until it is finished or out of tokens."""


def never_cancelled() -> None:
    """The `CancelCheck` of work that nobody can cancel."""
