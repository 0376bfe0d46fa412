"""What every model offers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

# Called often during long work. It raises `Cancelled` to stop that work.
Check = Callable[[], None]


@dataclass(frozen=True)
class Slot:
    """One line for the model to finish, after the prefix that all slots share."""

    cue: str
    max_tokens: int


class Model(Protocol):
    def fill(self, prefix: str, slots: Sequence[Slot], check: Check) -> list[str]:
        """Continue `prefix + slot.cue` greedily for each slot, until `is_finished`.

        A text that ended by itself, and not at `max_tokens`, satisfies `is_finished`.
        """


def is_finished(text: str) -> bool:
    """Whether a slot's text has reached the end of its line or begun a second sentence."""
    return bool(re.search(r"\S.*\n|[a-z`)]{3}[.!?] +[A-Z]", text))
