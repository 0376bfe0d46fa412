"""Check the GPU's decoder against plain transformers, once for each model, card and torch."""

import sys
from pathlib import Path

import numpy as np
import torch

from docshift.cache import cache_folder, digest
from docshift.errors import describe, is_out_of_gpu_memory
from docshift.models.files import stamps
from docshift.models.interface import RUNTIME_VERSION
from docshift.models.runtimes.cuda import CudaDecoder
from docshift.models.runtimes.kv_cache import SHARED, BranchingCache
from docshift.models.runtimes.precision import precision
from docshift.models.runtimes.pretrained import load_pretrained
from docshift.models.runtimes.tokens import Tokens
from docshift.models.runtimes.weights import Shape

_TEXT = (
    'def area(width, height):\n    """Give the area of a rectangle."""\n    return width * height'
)
# The logits' error over their spread. 16-bit rounding gives 0.02, and wrong positions 0.6.
_TOLERANCE = 0.15


def checked_decoder(folder: Path, device: str) -> CudaDecoder | None:
    """Give the decoder, unless it cannot run here or gives other logits than transformers."""
    card = torch.cuda.get_device_name() if torch.cuda.is_available() else device
    key = digest(repr((RUNTIME_VERSION, stamps(folder), card, torch.__version__)))
    if (passed := cache_folder("process") / f"checked-{key}").exists():
        return CudaDecoder(folder, Shape.of(folder), device)
    ids = Tokens(folder).start(_TEXT)
    expected = _reference_logits(
        folder, device, ids
    )  # First, so that two models never share the card.
    try:
        decoder = CudaDecoder(folder, Shape.of(folder), device)
        (logits,) = decoder.run([BranchingCache(0).extend({SHARED: ids}, list(range(len(ids))))])
        error = np.std(logits - expected, axis=1).mean() / np.std(expected, axis=1).mean()
        if error < _TOLERANCE:
            passed.touch()
            return decoder
        reason = f"its logits are off by {error:.2f} of their spread"
    except RuntimeError as failure:
        if is_out_of_gpu_memory(failure):
            raise
        reason = describe(failure)
    print(f"The fast decoder is not used on {card}: {reason}. Using transformers.", file=sys.stderr)
    return None


@torch.no_grad()
def _reference_logits(folder: Path, device: str, ids: list[int]) -> np.ndarray:
    model, _ = load_pretrained(folder, device, precision(device))
    return np.asarray(model(torch.tensor([ids], device=device)).logits[0].float().cpu())
