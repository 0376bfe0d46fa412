"""The sentence encoder for retrieval, on ONNX Runtime so that the CPU path needs no torch."""

from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from docshift.models.download import ENCODER_FILE
from docshift.models.runtimes.onnx.session import open_session

_TOKENS = 128


class SentenceEncoder:
    def __init__(self, folder: Path, threads: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_TOKENS)
        self._session = open_session(folder / ENCODER_FILE, threads)

    def embed(self, text: str) -> np.ndarray:
        """Embed one text. In an int8 batch, each text's vector would depend on the others."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.asarray(self._session.run(None, {"input_ids": ids, **inputs})[0][0].mean(axis=0))
