import json

import pytest
import transformers
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers

import tiny_models
from docshift.models.interface import Slot, never_cancelled
from docshift.models.runtimes.tokens import Tokens
from docshift.models.runtimes.transformers import TorchRuntime

PIECES = ["<unk>", "\n", "▁", "a", "/", "▁Add", "▁returns", "Add", "//", "▁//"]


def sentencepiece(style):
    """Llama 2's tokenizer adds its space in a normalizer, and Mistral's in the pre-tokenizer."""
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in PIECES], 0))
    if style == "normalizer":
        steps = [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
        tokenizer.normalizer = normalizers.Sequence(steps)
    else:
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    tokenizer.decoder = decoders.Metaspace()
    return tokenizer


@pytest.mark.parametrize("style", ["normalizer", "metaspace"])
def test_a_continuation_neither_gains_nor_loses_a_space(tmp_path, style):
    sentencepiece(style).save(str(tmp_path / "tokenizer.json"))
    tokens = Tokens(tmp_path)
    assert [PIECES[n] for n in tokens.continuation("// Add")] == ["//", "▁Add"]
    assert tokens.decode([PIECES.index("▁returns")]) == " returns"
    assert tokens.decode([PIECES.index("Add")]) == "Add"


def test_torch_keeps_the_space_too(tmp_path):
    model = transformers.AutoModelForCausalLM.from_pretrained(tiny_models.qwen(tmp_path))
    model.generation_config.sequence_bias = [[[PIECES.index("▁returns")], 100.0]]
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=sentencepiece("metaspace"), pad_token="<unk>"
    )
    assert TorchRuntime(model, tokenizer).fill("", [Slot("// Add", 1)], never_cancelled) == [
        " returns"
    ]


@pytest.mark.parametrize("text", ["Returns:", "    return x", " four,", "\n\tgo", ""])
def test_a_byte_level_continuation_decodes_to_its_text(small_model, text):
    tokens = Tokens(small_model)
    assert tokens.decode(tokens.continuation(text)) == text


def test_end_tokens_come_from_both_configs(tmp_path):
    sentencepiece("metaspace").save(str(tmp_path / "tokenizer.json"))
    (tmp_path / "config.json").write_text(json.dumps({"eos_token_id": 0}))
    (tmp_path / "generation_config.json").write_text(json.dumps({"eos_token_id": [7, 8]}))
    assert Tokens(tmp_path).ends == {0, 7, 8}
