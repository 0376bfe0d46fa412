"""The LoRA that Docshift trains."""

from pathlib import Path
from typing import Any

import numpy as np
import peft
import torch

from docshift.adapters.training.trainable_model import TrainableModel
from docshift.errors import ModelError
from docshift.models.choice import ModelChoice
from docshift.models.runtimes.lora import adapted_layers
from docshift.models.runtimes.precision import precision
from docshift.models.runtimes.pretrained import load_pretrained

RANK, ALPHA = 8, 16
RATE = 1e-3


def load_with_new_adapter(folder: Path, choice: ModelChoice) -> TrainableModel:
    """Load a model, and put a new adapter on its upper layers. Untrained, it has no effect."""
    torch.set_num_threads(choice.threads)
    dtype = precision(choice.device, training=True)
    model, tokenizer = load_pretrained(folder, choice.device, dtype)
    if model.config.is_encoder_decoder:
        raise ModelError(f"{choice.model}: only a causal model can have a workspace adapter")
    upper = [f".{n}." for n in adapted_layers(model.config.get_text_config().num_hidden_layers)]
    targets = [
        name
        for name, module in model.named_modules()
        if type(module).__name__ in ("Linear", "Conv1D") and any(map(name.__contains__, upper))
    ]
    torch.manual_seed(0)
    config = peft.LoraConfig("CAUSAL_LM", r=RANK, lora_alpha=ALPHA, target_modules=targets)
    return TrainableModel(peft.get_peft_model(model, config), tokenizer)


def tensors(model: Any) -> dict[str, np.ndarray]:
    found = peft.get_peft_model_state_dict(model, save_embedding_layers=False)
    return {name: tensor.detach().half().cpu().numpy() for name, tensor in found.items()}
