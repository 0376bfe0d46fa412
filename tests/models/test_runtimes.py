import json
from dataclasses import replace

import numpy as np
import peft
import pytest
import torch
import transformers

import tiny_models
from docshift.errors import Cancelled, ModelError
from docshift.models.download import locate
from docshift.models.interface import DOUBT, Slot, never_cancelled
from docshift.models.process import host
from docshift.models.runtimes import cuda_check, decoding
from docshift.models.runtimes.batched import BatchedRuntime
from docshift.models.runtimes.cuda import CudaDecoder
from docshift.models.runtimes.kv_cache import SHARED, BranchingCache
from docshift.models.runtimes.lora import is_plain_lora
from docshift.models.runtimes.onnx.decoder import Int8Decoder
from docshift.models.runtimes.transformers import TorchRuntime
from docshift.models.runtimes.weights import Shape, is_plain_llama

PREFIX = "Country: France. Capital: Paris\nCountry: Spain. Capital: Madrid\n"
SLOTS = [Slot("Country: Italy. Capital:", 8), Slot("Country: the state of Japan. Capital:", 8)]


def first_words(texts):
    return [text.split()[0] for text in texts]


def batched_runtime(folder, kind="int8"):
    """Give the int8 runtime, or the GPU's on some device."""
    if kind == "cuda" and not torch.cuda.is_available():
        pytest.skip("no cuda device")
    decoder, last = (Int8Decoder, 1) if kind == "int8" else (CudaDecoder, kind)
    return BatchedRuntime(folder, decoder(folder, Shape.of(folder), last))


@pytest.fixture(scope="module")
def int8(small_model):
    return batched_runtime(small_model)


@pytest.fixture(scope="module")
def on_torch(small_model):
    return TorchRuntime.load(small_model, "cpu", 1)


def last_logits(runtime, text):
    ids = runtime._tokens.start(text)
    runtime._forget()
    step = BranchingCache(0).extend({SHARED: ids}, [len(ids) - 1])
    return ids, runtime._decoder.run([step])[0][0].copy()


def distance(logits, model, ids):
    """Say how far logits are from a torch model's, relative to their spread."""
    with torch.no_grad():
        expected = model(torch.tensor([ids])).logits[0, -1].numpy()
    return np.std(logits - expected) / np.std(expected)


def test_both_runtimes_fill_slots_alike(int8, on_torch):
    texts = int8.fill(PREFIX, SLOTS, never_cancelled)
    assert first_words(texts) == ["Rome", "Tokyo"]
    assert all(map(Slot.is_finished, SLOTS, texts))
    assert on_torch.fill(PREFIX, SLOTS, never_cancelled) == texts


def test_only_unlikely_tokens_are_marked(int8):
    slots = [Slot(" four,", 1, doubt=0.3), Slot(" and my favourite word is", 2, doubt=0.9)]
    sure, unsure = int8.fill("one, two, three,", slots, never_cancelled)
    plain = int8.fill("one, two, three,", [replace(s, doubt=0) for s in slots], never_cancelled)
    assert DOUBT in unsure
    assert [sure, unsure.replace(DOUBT, "")] == plain


def test_a_branch_attends_to_no_other(int8):
    prefix, *cues = map(int8._tokens.start, (PREFIX, "def add(a, b):", "Once upon a"))

    def logits(branches):
        ends = len(prefix) + np.cumsum(list(map(len, branches))) - 1
        step = BranchingCache(0).extend({SHARED: prefix, **dict(enumerate(branches))}, list(ends))
        return int8._decoder.run([step])[0]

    int8._forget()
    for cue, together in zip(cues, logits(cues), strict=True):
        assert np.std(together - logits([cue])[0]) < 0.05 * np.std(together)


def test_speculation_changes_no_text_and_saves_passes(int8, monkeypatch):
    prefix, slots = (
        "x = [1, 2, 3, 4, 5, 6, 7, 8]\n" * 2,
        [Slot("x = [1,", 30), Slot("x = [1, 2,", 9)],
    )
    passes, advance = [], int8._decoder.run
    monkeypatch.setattr(int8._decoder, "run", lambda steps: passes.append(1) or advance(steps))
    guessed, few = int8.fill(prefix, slots, never_cancelled), len(passes)
    monkeypatch.setattr(decoding, "speculate", lambda *_: [])
    assert int8.fill(prefix, slots, never_cancelled) == guessed
    assert few < (len(passes) - few) / 2


def test_both_runtimes_embed_alike(int8, on_torch):
    ours, theirs = int8.embed(PREFIX), on_torch.embed(PREFIX)
    assert np.corrcoef(ours, theirs)[0, 1] > 0.99


@pytest.mark.parametrize("after", [0, 1, 3])
def test_a_cancelled_fill_leaves_the_cache_valid(int8, after):
    checks = iter(range(after))

    def check():
        if next(checks, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        int8.fill(PREFIX * 12, [Slot("Once upon a time there", 20)], check)
    assert first_words(int8.fill(PREFIX, SLOTS, never_cancelled)) == ["Rome", "Tokyo"]


def adapted_model(folder, target, **options):
    base = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    model = peft.get_peft_model(base, peft.LoraConfig(init_lora_weights=False, **options)).eval()
    model.save_pretrained(target)
    return model


@pytest.mark.parametrize("kind", ["int8", "cpu", "cuda"])
def test_adapters_take_effect_as_in_torch_and_leave_nothing_behind(small_model, tmp_path, kind):
    torch.manual_seed(0)
    runtime, upper = (
        batched_runtime(small_model, kind),
        {"layers_to_transform": list(range(23, 30))},
    )
    ids, plain = last_logits(runtime, PREFIX)
    for number, options in enumerate(
        [
            {"r": 8, "lora_alpha": 32, "target_modules": ["k_proj", "down_proj"], **upper},
            {"r": 8, "lora_alpha": 32, "target_modules": ["down_proj"], **upper},
            {"r": 4, "lora_alpha": 3, "target_modules": ["q_proj", "v_proj"], "use_rslora": True},
        ]
    ):
        model = adapted_model(small_model, tmp_path / str(number), **options)
        runtime.use(tmp_path / str(number))
        _, logits = last_logits(runtime, PREFIX)
        assert distance(logits, model, ids) < distance(plain, model, ids) / 3
    runtime.use(None)
    assert np.std(last_logits(runtime, PREFIX)[1] - plain) < 1e-3 * np.std(plain)


@pytest.fixture(scope="module")
def tiny_qwen(tmp_path_factory):
    return tiny_models.qwen(tmp_path_factory.mktemp("qwen"), context=64)


def test_torch_switches_adapters_of_any_kind(tiny_qwen, tmp_path):
    model = adapted_model(tiny_qwen, tmp_path, target_modules="all-linear", use_dora=True)
    assert not is_plain_lora(tmp_path)
    runtime = TorchRuntime.load(tiny_qwen, "cpu", 1)
    plain = runtime.fill(PREFIX, SLOTS, never_cancelled)
    runtime.use(tmp_path)
    expected = TorchRuntime(model, runtime._tokenizer).fill(PREFIX, SLOTS, never_cancelled)
    assert runtime.fill(PREFIX, SLOTS, never_cancelled) == expected != plain
    runtime.use(None)
    assert runtime.fill(PREFIX, SLOTS, never_cancelled) == plain


@pytest.mark.parametrize("kind", ["int8", "cpu", "cuda"])
@pytest.mark.parametrize("family", ["qwen2", "qwen3", "llama"])
def test_each_family_follows_torch(tmp_path, family, kind):
    folder = tiny_models.qwen(tmp_path, family=family)
    assert is_plain_llama(folder)
    ids, logits = last_logits(batched_runtime(folder, kind), PREFIX * 3)
    assert distance(logits, transformers.AutoModelForCausalLM.from_pretrained(folder), ids) < 0.1


def test_llama3_scaling_is_read_from_a_config_in_its_published_form(tmp_path):
    file = tiny_models.qwen(tmp_path, family="llama") / "config.json"
    expected, config = Shape.of(tmp_path), json.loads(file.read_text())
    rope = config.pop("rope_parameters")
    file.write_text(
        json.dumps(config | {"rope_theta": rope.pop("rope_theta"), "rope_scaling": rope})
    )
    assert Shape.of(tmp_path) == expected


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_an_infinity_in_the_static_cache_harms_no_later_prompt(tiny_qwen, device):
    runtime = batched_runtime(tiny_qwen, device)
    expected = runtime.fill(PREFIX, SLOTS, never_cancelled)
    runtime._decoder._kv.fill_(torch.inf)
    with pytest.raises(ModelError, match="overflowed"):
        runtime.fill(PREFIX, SLOTS, never_cancelled)
    assert runtime.fill(PREFIX, SLOTS, never_cancelled) == expected


@pytest.mark.parametrize("fault", ["none", "wrong", "unsupported"])
def test_the_gpus_decoder_is_used_only_if_it_agrees_with_torch(tmp_path, monkeypatch, fault):
    def unsupported(*_):
        raise RuntimeError("CUDA error: operation not supported")

    folder = tiny_models.qwen(tmp_path)
    if fault == "wrong":
        monkeypatch.setattr(Shape, "rotary", lambda _: [np.ones((2048, 16), "f")] * 2)
    elif fault == "unsupported":
        monkeypatch.setattr(CudaDecoder, "_forward", unsupported)
    assert (cuda_check.checked_decoder(folder, "cpu") is not None) == (fault == "none")
    if fault == "none":
        monkeypatch.delattr(cuda_check, "_reference_logits")
        assert cuda_check.checked_decoder(folder, "cpu")


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_the_static_cache_grows_and_fills_slots_as_torch_does(tmp_path, device):
    folder = tiny_models.qwen(tmp_path)
    runtime, reference = batched_runtime(folder, device), TorchRuntime.load(folder, "cpu", 1)
    for prefix in (PREFIX, PREFIX * 60, PREFIX * 2):
        ids, logits = last_logits(runtime, prefix)
        assert distance(logits, reference._model, ids) < 0.1
        texts = runtime.fill(prefix, SLOTS, never_cancelled)
        assert device == "cuda" or texts == reference.fill(prefix, SLOTS, never_cancelled)


@pytest.mark.parametrize("when", ["loading", "filling"])
def test_a_gpu_out_of_memory_falls_back_to_the_cpu(tiny_qwen, monkeypatch, when):
    def out_of_memory(*_):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")

    def load(folder, device, *rest):
        devices.append(device)
        runtime = (
            out_of_memory() if (device, when) == ("cuda", "loading") else real(folder, "cpu", *rest)
        )
        runtime.advance = out_of_memory if device == "cuda" else runtime.advance
        return runtime

    devices, real, serving = [], host._load, host.Host()
    monkeypatch.setattr(host, "_load", load)
    wanted = {"folder": str(tiny_qwen), "adapter": "", "device": "cuda", "runtime": "auto"}
    wanted |= {"threads": 2, "stamp": 0}
    answers = [
        serving.using(wanted, lambda m: m.fill(PREFIX, SLOTS, never_cancelled)) for _ in range(2)
    ]
    assert answers == [batched_runtime(tiny_qwen).fill(PREFIX, SLOTS, never_cancelled)] * 2
    assert devices == ["cuda", "cpu"]


@pytest.mark.parametrize("device", ["cpu", "cuda", "mps"])
def test_qwen2_on_torch_takes_a_prompt_longer_than_its_context(tiny_qwen, device):
    if not getattr(torch, device).is_available():
        pytest.skip(f"no {device} device")
    texts = TorchRuntime.load(tiny_qwen, device, 2).fill(PREFIX * 20, SLOTS, never_cancelled)
    assert len(texts) == 2
    assert all(text.strip() for text in texts)


def test_an_encoder_decoder_model():
    folder = locate("google/flan-t5-small", lambda *_: None)
    assert not is_plain_llama(folder)
    questions = ["What color is the sky?", "Which animal is known to bark at strangers?"]
    slots = [Slot(question, 16) for question in questions]
    texts = TorchRuntime.load(folder, "cpu", 1).fill("Answer: ", slots, never_cancelled)

    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    for question, text in zip(questions, texts, strict=True):
        tokens = model.generate(
            **tokenizer("Answer: " + question, return_tensors="pt"), max_new_tokens=16
        )[0]
        assert text == tokenizer.decode(tokens, skip_special_tokens=True) + "\n"


@pytest.mark.parametrize("runtime", ["int8", "torch"])
def test_seeded_slots_differ_from_each_other_and_repeat(int8, on_torch, runtime):
    model = int8 if runtime == "int8" else on_torch
    slots = [Slot("Once upon a time,", 12, seed=seed) for seed in (None, 1, 2)]
    texts = model.fill("A story.\n", slots, never_cancelled)
    assert len(set(texts)) == 3
    assert model.fill("A story.\n", slots, never_cancelled) == texts


@pytest.mark.parametrize("runtime", ["int8", "torch"])
def test_a_penalty_turns_a_slot_away_from_a_word_or_from_ending(int8, on_torch, runtime):
    model = int8 if runtime == "int8" else on_torch
    penalties = [(r"\bRome", 0.01), (r"\bRome", 30), (r"^ Rome(\n)", 30)]
    slots = [replace(SLOTS[0], damp=(penalty,)) for penalty in penalties]
    light, heavy, unended = model.fill(PREFIX, slots, never_cancelled)
    assert light == " Rome\n"
    assert "Rome" not in heavy
    assert unended.startswith(" Rome") and unended != light
