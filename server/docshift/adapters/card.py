"""An adapter's folder: PEFT's two files, and a card that says what it is for and how it scored."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

from docshift.cache import digest
from docshift.errors import ModelError, describe
from docshift.models.files import CONFIG, TENSORS, read_json

FORMAT_VERSION = 1
CARD = "docshift.json"
Scope = Literal["folder", "repo", "org"]


# The classes below are stored. Their field names are the card's JSON keys, and their `repr` is
# hashed into adapter ids and checkpoint names. Renaming a class or a field needs a migration.
@dataclass(frozen=True)
class Purpose:
    """Where an adapter applies, and for which model and prompt format it was trained."""

    scope: Scope
    owner: str  # `host/org/repo`, `host/org`, or without a remote `local/repo@` and a digest
    folder: str
    revision: str  # of the base model
    prompt: int  # the prompt format's version

    @property
    def name(self) -> str:
        """The owner without the digest of a local path, so that it is the same for teammates."""
        return self.owner.partition("@")[0]


@dataclass(frozen=True)
class Verdict:
    """Mean BLEU, and parroted summaries, on held-out functions without the adapter and with it."""

    held_out: int
    before: float
    after: float
    parroted_before: int
    parroted_after: int

    @property
    def active(self) -> bool:
        return self.after > self.before and self.parroted_after <= self.parroted_before


@dataclass(frozen=True)
class Card:
    purpose: Purpose
    model: str
    alpha: int  # LoRA's scale, times its rank
    source: Literal["own", "retrieved"]
    docs: list[str]  # the result of `doc_digests` when training began
    created: str
    steps: int = 0
    verdict: Verdict = Verdict(0, 0.0, 0.0, 0, 0)
    checksum: str = ""


def write_card(folder: Path, card: Card) -> None:
    fields = asdict(replace(card, checksum=_checksum(folder)))
    (folder / CARD).write_text(json.dumps({"format": FORMAT_VERSION, **fields}))


def read_card(folder: Path) -> Card:
    """Read an adapter's card, and check the other two files against its checksum."""
    import cattrs  # It is slow to import, and most commands read no card.

    try:
        fields = read_json(folder / CARD)
        if fields.get("format") != FORMAT_VERSION:
            raise ModelError(f"this release reads only adapters of format {FORMAT_VERSION}")
        card = cattrs.structure(fields, Card)
        if card.checksum != _checksum(folder):
            raise ModelError("its files do not match their checksum")
    except OSError as error:
        raise ModelError(f"{Path(error.filename or '').name}: {describe(error)}") from error
    except (ValueError, TypeError, cattrs.BaseValidationError) as error:
        raise ModelError("its files are damaged") from error
    return card


def _checksum(folder: Path) -> str:
    config = json.dumps(read_json(folder / CONFIG), sort_keys=True)
    return digest(config.encode() + (folder / TENSORS).read_bytes())
