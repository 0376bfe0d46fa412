"""The fast runtime: each pass serves several requests, each in a lane of the KV cache."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from docshift.models.interface import EMBEDDED_TOKENS, CancelCheck, Request, Slot, Usage
from docshift.models.runtimes.decoding import Decoding
from docshift.models.runtimes.kv_cache import SHARED, BranchingCache, Decoder, common_start
from docshift.models.runtimes.lora import read_lora
from docshift.models.runtimes.tokens import Tokens
from docshift.models.runtimes.weights import Shape

_BACKGROUND_CHUNK = 32  # tokens. A request that a user waits for must let this pass end.
_WORTH_WAITING = 16  # tokens that another lane will have read after the next pass


@dataclass(eq=False)
class _Lane:
    cache: BranchingCache
    request: Request | None = None  # the one that runs here, or ran here last
    decoding: Decoding | None = None  # None while the lane is free


class BatchedRuntime:
    def __init__(self, folder: Path, decoder: Decoder) -> None:
        self._shape, self._decoder, self._tokens = Shape.of(folder), decoder, Tokens(folder)
        self.lanes, self.usage = decoder.lanes, Usage()
        self._forget()

    def use(self, adapter: Path | None) -> None:
        self._forget()  # The cache was computed with another adapter.
        self._decoder.adapt(read_lora(adapter, self._shape) if adapter else {})

    def fill(self, prefix: str, slots: Sequence[Slot], check: CancelCheck) -> list[str]:
        request = Request(prefix, slots)
        while (texts := self.advance([request], check).get(request)) is None:
            pass
        return texts

    def advance(self, requests: Sequence[Request], check: CancelCheck) -> dict[Request, list[str]]:
        """Run one pass for as many requests as there are lanes. Give the answers that it finished.

        A request that is left out loses its lane, and starts again if it comes back.
        """
        check()
        try:
            running = self._admit(requests[: self.lanes])
            self._run(self._ready(running), requests[0].background)
        except Exception:
            self._forget()  # The caches list tokens that the pass may not have stored.
            raise
        answers = {}
        for request, (lane, decoding) in zip(requests, running, strict=False):
            if decoding.is_finished(lane.cache):
                answers[request], lane.decoding = decoding.texts, None
                self.usage.written += decoding.written
        return answers

    def embed(self, text: str) -> np.ndarray:
        tokens = self._tokens.start(text or " ")[:EMBEDDED_TOKENS]
        lane = self._lanes[0] = _Lane(BranchingCache(self._lanes[0].cache.lane))
        step = BranchingCache(lane.cache.lane).extend({SHARED: tokens}, list(range(len(tokens))))
        return np.asarray(self._decoder.states(step).mean(axis=0))

    def _forget(self) -> None:
        self._lanes = [_Lane(BranchingCache(n)) for n in range(self.lanes)]  # the stalest first

    def _admit(self, requests: Sequence[Request]) -> list[tuple[_Lane, Decoding]]:
        """Give each request a lane: its caller's last, or else the one idle for longest."""
        for lane in self._lanes:
            if lane.request not in requests:
                lane.decoding = None
        held = {lane.request: (lane, lane.decoding) for lane in self._lanes if lane.decoding}
        callers = {lane.request.caller: lane for lane in self._lanes if lane.request}
        for request in sorted(requests, key=lambda each: each.caller not in callers):
            if request not in held:
                lanes = (callers.get(request.caller), *self._lanes)
                lane = next(each for each in lanes if each and not each.decoding)
                held[request] = lane, self._start(request, lane)
        self._lanes.sort(key=lambda lane: lane.decoding is not None)
        return [held[request] for request in requests]

    def _start(self, request: Request, lane: _Lane) -> Decoding:
        room = self._shape.context - self._decoder.tokens_per_pass
        decoding = Decoding(self._tokens, request.prefix, request.slots, room)
        lane.request, lane.decoding = request, decoding
        self._catch_up(lane.cache, decoding.prompt)
        return decoding

    def _catch_up(self, cache: BranchingCache, prompt: list[int]) -> None:
        """Give a lane the longest start of a prompt that any lane has read."""
        known = {each.cache.lane: common_start(each.cache.prefix, prompt) for each in self._lanes}
        best = max(known, key=known.__getitem__)
        if known[best] > known[cache.lane]:
            self._decoder.copy(best, cache.lane, slice(known[cache.lane], known[best]))
        cache.reset(prompt[: known[best]])

    def _ready(
        self, running: list[tuple[_Lane, Decoding]]
    ) -> list[tuple[Decoding, BranchingCache]]:
        """Leave out finished requests, and those whose next tokens another is about to read."""
        ready: list[tuple[Decoding, BranchingCache]] = []
        for lane, decoding in running:
            cache, prompt, shared = lane.cache, decoding.prompt, 0
            if len(cache.prefix) < len(prompt):
                self._catch_up(cache, prompt)
                shared = max((common_start(other.prompt, prompt) for other, _ in ready), default=0)
            if shared < len(cache.prefix) + _WORTH_WAITING and not decoding.is_finished(cache):
                ready.append((decoding, cache))
        return ready

    def _run(self, running: Sequence[tuple[Decoding, BranchingCache]], background: bool) -> None:
        if not running:
            return
        started, decoder = time.perf_counter(), self._decoder
        chunk = _BACKGROUND_CHUNK if background else decoder.chunk
        unread = sum(decoding.unread(cache) for decoding, cache in running)
        steps = [
            d.next_step(cache, chunk, decoder.tokens_per_pass, len(running)) for d, cache in running
        ]
        for (decoding, cache), logits in zip(running, decoder.run(steps), strict=True):
            decoding.take(logits, cache)
        read = unread - sum(decoding.unread(cache) for decoding, cache in running)
        self.usage.add_pass(time.perf_counter() - started, read, sum(len(s.ids) for s in steps))
