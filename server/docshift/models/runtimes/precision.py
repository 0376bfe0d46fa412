"""The number format in which torch runs a model on each device."""

import torch

from docshift.errors import ModelError


def precision(device: str, training: bool = False) -> torch.dtype:
    if device != "cpu" and not getattr(torch, device).is_available():
        raise ModelError(f"this torch cannot use {device}; set DOCSHIFT_DEVICE=cpu")
    if device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    if device == "cpu" and training and torch.cpu.get_capabilities().get("avx512_bf16"):
        return torch.bfloat16
    # Gradients underflow in float16.
    return torch.float32 if device == "cpu" or training else torch.float16
