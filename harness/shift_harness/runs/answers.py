"""Cache a model's answers on disk, so that no prompt is run twice."""

import json
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cache, cached_property
from pathlib import Path

import numpy as np

import docshift
from docshift.cache import cache_folder, digest
from docshift.models.choice import ENCODER, ModelChoice
from docshift.models.interface import RUNTIME_VERSION, CancelCheck, Slot
from docshift.models.process.client import Encoder, LocalModel, connect
from docshift.workspace.index.database import Database

_SCHEMA = "CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, value BLOB);"
_BATCH = 16


@cache
def code_digest(harness: bool = True) -> str:
    """Give a digest of the product's and the harness's code, which changes between releases."""
    folders = [Path(docshift.__file__).parent] + [Path(__file__).parents[1]] * harness
    found = (file for folder in folders for file in sorted(folder.rglob("*.*")))
    files = [file for file in found if "__pycache__" not in file.parts]
    return digest(b"".join(file.read_bytes() for file in files if file.is_file()))[:8]


def short_name(model: str) -> str:
    """Name a model for a run's records, which hold none of the user's paths."""
    return Path(model).name if Path(model).is_absolute() else model


def model_revision(choice: ModelChoice) -> str:
    """Name the weights: a hub model by its commit, and a folder by when it last changed."""
    if not isinstance(model := connect(choice, lambda *_: None), LocalModel):
        return ""
    folder = Path(str(model.identity["adapter"] or model.identity["folder"]))
    return folder.name[:8] if folder.parent.name == "snapshots" else str(model.identity["stamp"])


@cache
def cached_model(choice: ModelChoice) -> "CachedModel":
    return CachedModel(choice)


class CachedModel:
    """A key holds the model, its adapter, the runtime, the prompt and how it is sampled."""

    def __init__(self, choice: ModelChoice, reuse: bool = True) -> None:
        """Without `reuse`, every prompt is run, and its answer is still stored."""
        self.choice = choice
        self.reused = 0  # how many answers came from the cache
        self._reuse = reuse
        self.prompts: deque[str] = deque(maxlen=100)  # the latest
        self._model = connect(choice, lambda *_: None)
        self._answers = Database(cache_folder("answers") / "answers-1.sqlite", _SCHEMA)

    @cached_property
    def _identity(self) -> str:
        local = self._model.identity if isinstance(self._model, LocalModel) else {}
        return json.dumps([asdict(self.choice), local, RUNTIME_VERSION])

    def fill(
        self, prefix: str, slots: Sequence[Slot], check: CancelCheck = lambda: None
    ) -> list[str]:
        self.prompts += [prefix + slot.cue for slot in slots]
        asked = [{name: v for name, v in asdict(slot).items() if v != ()} for slot in slots]
        key = digest(json.dumps([self._identity, prefix, asked]))
        if self._reuse and (value := self._get(key)):
            self.reused += 1
        else:
            value = json.dumps(self._model.fill(prefix, slots, check)).encode()
            self._put([(key, value)])
        return list(json.loads(value))

    def vectors(self, texts: Sequence[str], own: bool) -> np.ndarray:
        """Give a unit vector a row: a local model's `own`, or else the sentence encoder's."""
        embed: Callable[[Sequence[str], CancelCheck], list[bytes]] = Encoder(self.choice).embed
        identity = ENCODER
        if own and isinstance(self._model, LocalModel):
            embed, identity = self._model.embed, self._identity
        keys = {text: digest(json.dumps([identity, text])) for text in texts}
        missing = [text for text, key in keys.items() if self._get(key) is None]
        for batch in (missing[n : n + _BATCH] for n in range(0, len(missing), _BATCH)):
            self._put(
                list(zip(map(keys.__getitem__, batch), embed(batch, lambda: None), strict=True))
            )
        return np.array([np.frombuffer(self._get(keys[text]) or b"", np.float32) for text in texts])

    def _get(self, key: str) -> bytes | None:
        rows = self._answers.rows("SELECT value FROM answers WHERE key = ?", key)
        return bytes(rows[0][0]) if rows else None

    def _put(self, rows: list[tuple[str, bytes]]) -> None:
        with self._answers.transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)
