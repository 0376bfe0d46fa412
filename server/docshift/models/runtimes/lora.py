"""A PEFT LoRA adapter as pairs of matrices, read and written without PEFT."""

import json
import math
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from docshift.errors import ModelError
from docshift.models.files import CONFIG, TENSORS, read_json
from docshift.models.runtimes.weights import LINEAR_LAYERS, Shape, projections

# Options under which an adapter is more than `scale * B @ A` on some layers.
_NOT_PLAIN = ("use_dora", "rank_pattern", "alpha_pattern", "alora_invocation_tokens")

# Maps (layer number, linear layer) to two matrices. `x @ first @ second` is added to its output.
Lora = dict[tuple[int, str], tuple[np.ndarray, np.ndarray]]


def adapted_layers(layers: int) -> range:
    """Give the layers that Docshift trains. Backpropagation stops below them."""
    return range(layers - max(layers // 4, 1), layers)


def is_plain_lora(adapter: Path) -> bool:
    config, file = read_json(adapter / CONFIG), adapter / TENSORS
    if config.get("peft_type") != "LORA" or any(map(config.get, _NOT_PLAIN)) or not file.exists():
        return False
    names = safe_open(file, "numpy").keys()
    return all(name.endswith(("_proj.lora_A.weight", "_proj.lora_B.weight")) for name in names)


def read_lora(adapter: Path, shape: Shape) -> Lora:
    config, file = read_json(adapter / CONFIG), safe_open(adapter / TENSORS, "numpy")
    rank, unused, lora = config["r"], set(file.keys()), Lora()
    scale = config["lora_alpha"] / (math.sqrt(rank) if config.get("use_rslora") else rank)
    for layer, linear in ((layer, name) for layer in range(shape.layers) for name in LINEAR_LAYERS):
        width, outputs = shape.sizes(linear)
        first = np.zeros((width, len(outputs), rank), np.float32)
        second = np.zeros((len(outputs), rank, sum(outputs)), np.float32)
        for number, name in enumerate(projections(layer, linear)):
            a, b = (f"base_model.model.{name}.lora_{part}.weight" for part in "AB")
            sizes = [file.get_slice(each).get_shape() for each in (a, b) if each in unused]
            if sizes == [[rank, width], [outputs[number], rank]]:
                start = sum(outputs[:number])
                first[:, number] = file.get_tensor(a).T
                second[number, :, start : start + outputs[number]] = file.get_tensor(b).T
                unused -= {a, b}
        if second.any():
            lora[layer, linear] = first.reshape(width, -1), scale * np.vstack(list(second))
    if unused:
        raise ModelError(f"the adapter's {min(unused)} fits no layer of the model")
    return lora


def write_weights(folder: Path, tensors: dict[str, np.ndarray], model: str, alpha: int) -> None:
    """Write PEFT's files, with only what plain LoRA needs: other keys can import code."""
    firsts = {name: t for name, t in tensors.items() if name.endswith(".lora_A.weight")}
    if not firsts or set(tensors) != {n.replace("_A.", k) for n in firsts for k in ("_A.", "_B.")}:
        raise ModelError("it is not a plain LoRA adapter")
    if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
        raise ModelError("its weights are not all finite")
    modules = [name.removeprefix("base_model.model.").partition(".lora_A")[0] for name in firsts]
    config = {"peft_type": "LORA", "task_type": "CAUSAL_LM", "base_model_name_or_path": model}
    sizes = {"r": len(next(iter(firsts.values()))), "lora_alpha": alpha}
    (folder / CONFIG).write_text(json.dumps({**config, **sizes, "target_modules": sorted(modules)}))
    save_file(tensors, folder / TENSORS)
