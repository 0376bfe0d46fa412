import json
import shutil
from dataclasses import replace

import numpy as np
import peft
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from docshift.errors import Cancelled
from docshift.models import int8_runtime
from docshift.models.download import locate
from docshift.models.int8_runtime import Int8Runtime
from docshift.models.interface import Slot
from docshift.models.torch_runtime import TorchRuntime

PREFIX = "Country: France. Capital: Paris\nCountry: Spain. Capital: Madrid\n"
SLOTS = [Slot("Country: Italy. Capital:", 8), Slot("Country: the state of Japan. Capital:", 8)]


def carry_on():
    pass


def firsts(texts):
    return [text.split()[0] for text in texts]


@pytest.fixture(scope="module")
def int8(small_model):
    return Int8Runtime(small_model, None, 2)


def int8_logits(runtime, text):
    ids = runtime._tokenizer.encode(text).ids
    runtime._cache.read(ids[:-1], carry_on)
    return ids, runtime._cache.advance({0: ids[-1:]}, [1])[0][0].copy()


def distance(logits, model, ids):
    """Say how far logits are from a torch model's, relative to their spread."""
    with torch.no_grad():
        expected = model(torch.tensor([ids])).logits[0, -1].numpy()
    return np.std(logits - expected) / np.std(expected)


def test_both_runtimes_fill_slots_alike(int8, small_model):
    texts = int8.fill(PREFIX, SLOTS, carry_on)
    assert firsts(texts) == ["Rome", "Tokyo"]
    assert all(map(Slot.is_finished, SLOTS, texts))
    assert TorchRuntime(small_model, None, "cpu", 2).fill(PREFIX, SLOTS, carry_on) == texts


def test_a_branch_sees_no_other(int8):
    prefix, *cues = (
        int8._tokenizer.encode(text).ids for text in (PREFIX, "def add(a, b):", "Once upon a")
    )

    def logits(branches):
        int8._cache.read(prefix, carry_on)
        return [rows[0] for rows in int8._cache.advance(branches, [1] * len(branches))]

    for cue, together in zip(cues, logits(dict(enumerate(cues))), strict=True):
        assert np.std(together - logits({0: cue})[0]) < 0.05 * np.std(together)


@settings(max_examples=8)
@given(st.integers(1, 300), st.integers(0, 4))
def test_earlier_prompts_change_no_bit_of_the_logits(int8, shared, more):
    text = (PREFIX * 16)[: 3 * shared + more]
    int8._cache.read([7, 7], carry_on)
    _, fresh = int8_logits(int8, text + " So")
    int8._cache.read([7, 7], carry_on)
    int8.fill(text[: 3 * shared] + "?", SLOTS[:1], carry_on)
    assert np.array_equal(int8_logits(int8, text + " So")[1], fresh)


def test_guessing_ahead_changes_no_text_and_saves_passes(int8, monkeypatch):
    prefix, slots = (
        "x = [1, 2, 3, 4, 5, 6, 7, 8]\n" * 2,
        [Slot("x = [1,", 30), Slot("x = [1, 2,", 9)],
    )
    passes, advance = [], int8._cache.advance
    monkeypatch.setattr(int8._cache, "advance", lambda *given: passes.append(1) or advance(*given))
    guessed, few = int8.fill(prefix, slots, carry_on), len(passes)
    monkeypatch.setattr(int8_runtime, "_guess", lambda *_: [])
    assert int8.fill(prefix, slots, carry_on) == guessed
    assert few < (len(passes) - few) / 2


def test_both_runtimes_embed_alike(int8, small_model):
    ours, theirs = int8.embed(PREFIX), TorchRuntime(small_model, None, "cpu", 2).embed(PREFIX)
    assert np.corrcoef(ours, theirs)[0, 1] > 0.99


@pytest.mark.parametrize("after", [0, 1, 3])
def test_a_cancelled_fill_leaves_the_cache_sound(int8, after):
    checks = iter(range(after))

    def check():
        if next(checks, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        int8.fill(PREFIX * 12, [Slot("Once upon a time there", 20)], check)
    assert firsts(int8.fill(PREFIX, SLOTS, carry_on)) == ["Rome", "Tokyo"]


def test_an_adapter_takes_effect_on_the_int8_path_as_in_torch(int8, small_model, tmp_path):
    torch.manual_seed(0)
    base = transformers.AutoModelForCausalLM.from_pretrained(small_model, dtype=torch.float32)
    config = peft.LoraConfig(
        r=4, lora_alpha=6, target_modules=["q_proj", "v_proj"], init_lora_weights=False
    )
    adapted = peft.get_peft_model(base, config).eval()
    adapted.save_pretrained(tmp_path)
    assert int8_runtime.supports(small_model, tmp_path)

    ids, merged = int8_logits(Int8Runtime(small_model, tmp_path, 2), PREFIX)
    _, plain = int8_logits(int8, PREFIX)
    assert distance(merged, adapted, ids) < distance(plain, adapted, ids) / 3

    settings = tmp_path / "adapter_config.json"
    settings.write_text(json.dumps({**json.loads(settings.read_text()), "use_dora": True}))
    assert not int8_runtime.supports(small_model, tmp_path)


@pytest.fixture(scope="module")
def tiny_qwen(small_model, tmp_path_factory):
    """The GPU default's architecture, with random weights and a context of 64 tokens."""
    torch.manual_seed(0)
    config = transformers.Qwen2Config(
        vocab_size=49152,
        hidden_size=128,
        intermediate_size=256,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        max_position_embeddings=64,
        rope_parameters={"rope_type": "default", "rope_theta": 1e6},
        initializer_range=0.1,
        eos_token_id=2,
    )
    model = transformers.Qwen2ForCausalLM(config).eval()
    for name, parameter in model.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(parameter)
    folder = tmp_path_factory.mktemp("qwen")
    model.save_pretrained(folder)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(small_model / name, folder)
    return folder, model


def test_qwen2_on_the_int8_path_follows_torch(tiny_qwen):
    folder, model = tiny_qwen
    ids, logits = int8_logits(Int8Runtime(folder, None, 2), PREFIX)
    assert distance(logits, model, ids) < 0.1


@pytest.mark.parametrize("device", ["cpu", "cuda", "mps"])
def test_qwen2_on_torch_takes_a_prompt_longer_than_its_context(tiny_qwen, device):
    if not getattr(torch, device).is_available():
        pytest.skip(f"no {device} device")
    texts = TorchRuntime(tiny_qwen[0], None, device, 2).fill(PREFIX * 20, SLOTS, carry_on)
    assert len(texts) == 2
    assert all(text.strip() for text in texts)


def test_an_encoder_decoder_model():
    folder = locate("google/flan-t5-small", lambda *_: None)
    assert not int8_runtime.supports(folder, None)
    questions = ["What color is the sky?", "Which animal is known to bark at strangers?"]
    slots = [Slot(question, 16) for question in questions]
    texts = TorchRuntime(folder, None, "cpu", 2).fill("Answer: ", slots, carry_on)

    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    for question, text in zip(questions, texts, strict=True):
        tokens = model.generate(
            **tokenizer("Answer: " + question, return_tensors="pt"), max_new_tokens=16
        )[0]
        assert text == tokenizer.decode(tokens, skip_special_tokens=True) + "\n"


@pytest.mark.parametrize("runtime", ["int8", "torch"])
def test_seeded_slots_differ_from_each_other_and_repeat(int8, small_model, runtime):
    model = int8 if runtime == "int8" else TorchRuntime(small_model, None, "cpu", 2)
    slots = [Slot("Once upon a time,", 12, seed=seed) for seed in (None, 1, 2)]
    texts = model.fill("A story.\n", slots, carry_on)
    assert len(set(texts)) == 3
    assert model.fill("A story.\n", slots, carry_on) == texts


@pytest.mark.parametrize("runtime", ["int8", "torch"])
def test_damping_turns_a_slot_away_from_a_word_or_from_ending(int8, small_model, runtime):
    model = int8 if runtime == "int8" else TorchRuntime(small_model, None, "cpu", 2)
    damps = [(r"\bRome", 0.01), (r"\bRome", 30), (r"^ Rome(\n)", 30)]
    slots = [replace(SLOTS[0], damp=(damp,)) for damp in damps]
    light, heavy, unended = model.fill(PREFIX, slots, carry_on)
    assert light == " Rome\n"
    assert "Rome" not in heavy
    assert unended.startswith(" Rome") and unended != light
