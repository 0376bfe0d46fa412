"""Tokenize the pieces of one text separately.

A SentencePiece tokenizer adds a space at the start of a text, and removes it again in decoding. So
a piece that continues a text is encoded and decoded behind an anchor, which is then cut off.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from docshift.models.files import read_json

ANCHOR = "a"


def decode_after(anchor: list[int], tokens: list[int], decode: Callable[[list[int]], str]) -> str:
    return decode(anchor + tokens)[len(decode(anchor)) :]


class Tokens:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # Control tokens in source stay text.
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._anchor = self._plain(ANCHOR)
        files = (folder / name for name in ("config.json", "generation_config.json"))
        listed = (read_json(file).get("eos_token_id") for file in files if file.exists())
        self.ends = {int(n) for each in listed if each is not None for n in np.ravel(each)}

    def start(self, text: str) -> list[int]:
        """Encode the start of a text, with any token that the model expects before it."""
        return list(self._tokenizer.encode(text or "\n").ids)

    def continuation(self, text: str) -> list[int]:
        anchor, ids = self._plain("\n"), self._plain("\n" + text)
        # A byte-level tokenizer may merge the line break with the text's indent. It adds no space.
        return ids[len(anchor) :] if ids[: len(anchor)] == anchor else self._plain(text)

    def decode(self, tokens: list[int]) -> str:
        return decode_after(self._anchor, tokens, self._tokenizer.decode)

    def _plain(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
