"""Load any causal or encoder-decoder model that transformers knows, running none of its code."""

from pathlib import Path
from typing import Any

import torch
import transformers


def load_pretrained(
    folder: Path, device: str, dtype: torch.dtype, loader: Any = None
) -> tuple[Any, Any]:
    """Give the model and its tokenizer."""
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    safe: dict[str, Any] = {"trust_remote_code": False}
    config = transformers.AutoConfig.from_pretrained(folder, **safe)
    loader = loader or (
        transformers.AutoModelForSeq2SeqLM
        if config.is_encoder_decoder
        else transformers.AutoModelForCausalLM
    )
    model: Any = loader.from_pretrained(folder, dtype=dtype, **safe)
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(
        folder, split_special_tokens=True, truncation_side="left", **safe
    )
    tokenizer.padding_side = "right" if config.is_encoder_decoder else "left"
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return model.to(device).eval(), tokenizer
