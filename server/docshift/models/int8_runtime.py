"""The tuned CPU path: int8 on OpenVINO, with slots filled side by side on one cached prefix."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from docshift.cache import cache_folder, digest
from docshift.models import int8_graph
from docshift.models.interface import TEMPERATURE, Check, Slot
from docshift.models.quiet_openvino import ov
from docshift.models.weights import Weights, can_merge, read_json

_CHUNK = 192  # prompt tokens between checks for cancelling
_SHARED = -1  # the branch of a prefix token
_KEPT_CONVERSIONS = 3


def supports(folder: Path, adapter: Path | None) -> bool:
    return (
        (folder / "tokenizer.json").exists()
        and any(folder.glob("model*.safetensors"))
        and int8_graph.supports(read_json(folder / "config.json"))
        and (adapter is None or can_merge(adapter))
    )


class Int8Runtime:
    """The cache holds the prefix, then the slots' tokens, each of which sees only its own slot."""

    def __init__(self, folder: Path, adapter: Path | None, threads: int) -> None:
        config = read_json(folder / "config.json")
        self._context: int = config["max_position_embeddings"]
        self._ends = set(np.ravel(config.get("eos_token_id") or 0).tolist())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # Control tokens in source stay text.
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        options = {
            "INFERENCE_NUM_THREADS": threads,
            "INFERENCE_PRECISION_HINT": "f32",
            "KV_CACHE_PRECISION": "f32",  # No slower than a smaller one, and exact when trimmed.
            "ENABLE_CPU_PINNING": False,
        }
        compiled = ov.Core().compile_model(_converted(folder, adapter, config), "CPU", options)
        self._request = compiled.create_infer_request()
        self._prefix: list[int] = []
        self._branches = np.empty(0, np.int64)  # of each token in the cache

    def fill(self, prefix: str, slots: Sequence[Slot], check: Check) -> list[str]:
        cues = [self._tokenizer.encode(slot.cue, add_special_tokens=False).ids for slot in slots]
        longest = max(len(cue) + slot.max_tokens for cue, slot in zip(cues, slots, strict=True))
        self._read(self._tokenizer.encode(prefix).ids[-max(self._context - longest, 1) :], check)

        written: list[list[int]] = [[] for _ in slots]
        texts = [""] * len(slots)
        chance = [None if s.seed is None else np.random.default_rng(s.seed) for s in slots]
        pending = dict(enumerate(cues))
        while pending:
            check()
            advanced, pending = zip(pending, self._advance(pending), strict=True), {}
            for branch, logits in advanced:
                slot, token = slots[branch], _choose(logits, chance[branch])
                if token in self._ends:
                    texts[branch] += slot.ending
                    continue
                written[branch].append(token)
                texts[branch] = self._tokenizer.decode(written[branch])
                if len(written[branch]) < slot.max_tokens and not slot.is_finished(texts[branch]):
                    pending[branch] = [token]
        return texts

    def _read(self, tokens: list[int], check: Check) -> None:
        """Make the cache hold exactly these tokens, keeping those that it already starts with."""
        pairs = enumerate(zip(self._prefix, tokens, strict=False))
        kept = next(
            (n for n, (old, new) in pairs if old != new), min(len(self._prefix), len(tokens))
        )
        if kept == 0:
            self._request.reset_state()
        elif kept < len(self._branches):
            for state in self._request.query_state():
                state.state = ov.Tensor(np.ascontiguousarray(state.state.data[:, :, :kept]))
        self._prefix, self._branches = tokens[:kept], self._branches[:kept]
        for start in range(kept, len(tokens), _CHUNK):
            check()
            chunk = tokens[start : start + _CHUNK]
            self._advance({_SHARED: chunk})
            self._prefix += chunk

    def _advance(self, tokens: dict[int, list[int]]) -> np.ndarray:
        """Append tokens to some branches in one pass, and give the logits after each one's last."""
        lengths = [len(each) for each in tokens.values()]
        new = np.repeat(list(tokens), lengths)
        branches = np.concatenate([self._branches, new])
        earlier = np.arange(len(branches)) <= np.arange(len(self._branches), len(branches))[:, None]
        visible = earlier & ((branches == _SHARED) | (branches == new[:, None]))
        inputs = {
            "ids": np.concatenate(list(tokens.values()))[None],
            "positions": visible.sum(axis=1)[None] - 1,
            "mask": np.where(visible, np.float32(0), np.float32("-inf"))[None, None],
            "keep": np.cumsum(lengths) - 1,
            "beam_idx": np.zeros(1, np.int32),
        }
        logits: np.ndarray = self._request.infer(inputs)[0][0]
        self._branches = branches
        return logits


def _choose(logits: np.ndarray, chance: np.random.Generator | None) -> int:
    noise = 0 if chance is None else TEMPERATURE * chance.gumbel(size=len(logits))
    return int(np.argmax(logits + noise))


def _converted(folder: Path, adapter: Path | None, config: dict[str, Any]) -> Path:
    """Give the model's int8 file, converting it on first use. An adapter is merged into it."""
    files = sorted(file for place in (folder, adapter) if place for file in place.glob("*.*"))
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    store = cache_folder("converted")
    target = store / digest(repr((int8_graph.VERSION, ov.get_version(), stamps)))
    if not target.exists():
        scratch = target.with_suffix(".partial")
        scratch.mkdir(exist_ok=True)
        graph = int8_graph.build_graph(config, Weights(folder, adapter))
        ov.save_model(graph, scratch / "model.xml", compress_to_fp16=False)
        scratch.rename(target)
        for old in sorted(store.iterdir(), key=lambda p: p.stat().st_mtime)[:-_KEPT_CONVERSIONS]:
            shutil.rmtree(old, ignore_errors=True)
    return target / "model.xml"
