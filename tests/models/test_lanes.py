"""Several requests in one pass."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import tiny_models
from docshift.models.interface import Request, Slot, never_cancelled
from docshift.models.runtimes import decoding
from docshift.models.runtimes.batched import BatchedRuntime
from docshift.models.runtimes.cuda import CudaDecoder
from docshift.models.runtimes.onnx.decoder import Int8Decoder
from docshift.models.runtimes.weights import LINEAR_LAYERS, Shape

TEXT = "Country: France. Capital: Paris\nCountry: Spain. Capital: Madrid\n" * 10
CUES = ["Country: Italy. Capital:", "Once upon a", ":"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_models.qwen(tmp_path_factory.mktemp("qwen"))


@pytest.fixture(scope="module")
def int8(folder):
    return BatchedRuntime(folder, Int8Decoder(folder, Shape.of(folder), 2))


def fill_all(runtime, requests, late=0):
    """Give the requests' answers. Each arrives `late` passes after the one before."""
    answers, passes = {}, 0
    while len(answers) < len(requests):
        passes += 1
        waiting = [r for n, r in enumerate(requests) if n * late < passes and r not in answers]
        answers |= runtime.advance(waiting, never_cancelled)
    return [answers[request] for request in requests]


@st.composite
def requests(draw):
    cues = draw(st.lists(st.sampled_from(CUES), min_size=1, max_size=3))
    prefix = TEXT[: draw(st.integers(0, len(TEXT)))] + draw(st.sampled_from(["", " So", "?"]))
    return Request(prefix, [Slot(cue, 5) for cue in cues], background=draw(st.booleans()))


@settings(max_examples=12, deadline=None)
@given(st.lists(requests(), min_size=2, max_size=6), st.integers(0, 2), st.booleans())
def test_other_requests_change_no_bit_of_the_logits(int8, folder, asked, late, adapted):
    def logits_of(work):
        def choose(slot, logits, *rest):
            seen.setdefault(id(slot), []).append(logits.tobytes())
            return real(slot, logits, *rest)

        seen, real = {}, decoding.choose_token
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(decoding, "choose_token", choose)
            work()
        return seen

    def one_by_one():
        for request in asked:
            int8._forget()
            int8.fill(request.prefix, request.slots, never_cancelled)

    random, sizes = np.random.default_rng(0), {n: Shape.of(folder).sizes(n) for n in LINEAR_LAYERS}
    lora = {
        (1, name): tuple(random.standard_normal(s, "f") / 10 for s in ((width, 8), (8, sum(outs))))
        for name, (width, outs) in sizes.items()
    }
    int8._decoder.adapt(lora if adapted else {})
    assert logits_of(one_by_one) == logits_of(lambda: fill_all(int8, asked, late))


def test_requests_share_passes(int8, monkeypatch):
    sizes, run = [], int8._decoder.run
    monkeypatch.setattr(int8._decoder, "run", lambda steps: sizes.append(len(steps)) or run(steps))
    fill_all(int8, [Request(f"{n} ", [Slot("a", 6, "(?!)")]) for n in range(int8.lanes)])
    assert sizes[0] == int8.lanes > 1 and len(sizes) <= 6


def test_requests_that_start_together_read_their_shared_prefix_once(int8):
    int8._forget()
    before = int8.usage.read
    fill_all(int8, [Request(TEXT, [Slot(cue, 1)]) for cue in (":", "?", "!")])
    assert int8.usage.read - before == len(int8._tokens.start(TEXT)) + 3


def test_a_prompt_that_quotes_an_answer_reads_neither_again(small_model):
    runtime = BatchedRuntime(small_model, Int8Decoder(small_model, Shape.of(small_model), 1))
    first, other = (Request(TEXT[n:], [Slot(CUES[0], 8)], caller=str(n)) for n in (0, 9))
    (answer,), _ = fill_all(runtime, [first, other])
    before = runtime.usage.read
    second = Request(TEXT + CUES[0] + answer, [Slot("Country", 1)], caller="0")
    fill_all(runtime, [second])
    assert runtime.usage.read - before <= 2  # the cue, and the token that ended the answer


def test_a_request_that_comes_back_keeps_what_it_had_read(int8):
    int8._forget()
    paused, before = Request(TEXT, [Slot(":", 1)], "editor", background=True), int8.usage.read
    assert not int8.advance([paused], never_cancelled)
    int8.fill("x", [Slot("y", 1)], never_cancelled)
    fill_all(int8, [paused])
    assert int8.usage.read - before == len(int8._tokens.start(TEXT)) + 1 + 2


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_the_gpus_decoder_answers_together_as_it_does_alone(folder, device):
    if not getattr(torch, device).is_available():
        pytest.skip("no cuda device")
    runtime = BatchedRuntime(folder, CudaDecoder(folder, Shape.of(folder), device))
    slots = [Slot(cue, 2) for cue in CUES]
    asked = [Request(TEXT[: 90 * n] + "?", slots[: 1 + n % 3]) for n in range(5)]
    together = fill_all(runtime, asked, late=1)
    alone = [runtime.use(None) or fill_all(runtime, [request])[0] for request in asked]
    # In 16 bits, random weights leave some near ties.
    assert sum(map(list.__eq__, together, alone)) >= (5 if device == "cpu" else 3)
