"""Models of real architectures and real tokenizers, with few and random weights."""

import shutil

import torch
import transformers

from docshift.models.download import locate
from support import SMALL_MODEL


def _saved(model, tokenizer_of, folder):
    model.eval().save_pretrained(folder)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(locate(tokenizer_of, lambda *_: None) / name, folder)
    return folder


_LLAMA3 = {"factor": 32.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}
_FAMILIES = {
    "qwen2": {"rope_parameters": {"rope_type": "default", "rope_theta": 1e6}},
    "qwen3": {"head_dim": 64},
    "llama": {
        "tie_word_embeddings": True,
        "rope_parameters": {
            "rope_type": "llama3",
            "rope_theta": 500.0,
            "original_max_position_embeddings": 32,
            **_LLAMA3,
        },
    },
}


def qwen(folder, context=2048, seed=0, width=128, family="qwen2"):
    """The GPU default's architecture, or that of Qwen3 or Llama 3.2."""
    torch.manual_seed(seed)
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=49152,
        hidden_size=width,
        intermediate_size=2 * width,
        num_hidden_layers=2,
        num_attention_heads=width // 32,
        num_key_value_heads=max(width // 64, 1),
        max_position_embeddings=context,
        initializer_range=0.1,
        eos_token_id=2,
        **_FAMILIES[family],
    )
    model = transformers.AutoModelForCausalLM.from_config(config)
    for name, parameter in model.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(parameter)
        elif name.endswith(("q_norm.weight", "k_norm.weight")):
            torch.nn.init.normal_(parameter, 1, 0.5)
    return _saved(model, SMALL_MODEL, folder)


def bert(folder):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4}
    config = transformers.BertConfig(**sizes, num_hidden_layers=1)
    return _saved(transformers.BertModel(config), "Xenova/all-MiniLM-L6-v2", folder)


def t5(folder):
    torch.manual_seed(0)
    sizes = {"d_model": 32, "d_ff": 64, "d_kv": 8, "num_heads": 4, "num_layers": 2}
    config = transformers.T5Config(**sizes, decoder_start_token_id=0)
    return _saved(transformers.T5ForConditionalGeneration(config), "google/flan-t5-small", folder)
