"""Find a model's folder, downloading it from the Hugging Face hub the first time only."""

import io
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from docshift.errors import Cancelled, ModelError, describe

# Told the model's name, the bytes that have arrived and the bytes expected.
Progress = Callable[[str, int, int], None]

ENCODER_FILE = "onnx/model_quantized.onnx"
_SMALL = ["*.json", "*.txt", "*.model"]
_WEIGHTS = (
    ["model*.safetensors", "adapter_model.safetensors"],
    ["pytorch_model*.bin", "adapter_model.bin"],
    [ENCODER_FILE],
)
_OTHER_EXPORTS = ["onnx/*.json", "onnx/*.txt", "onnx/*.model", "openvino/*", "runs/*", "original/*"]


def no_progress(*_: object) -> None:
    """Report progress to nobody."""


def never_download(*_: object) -> None:
    """As the progress of a download, this stops it before anything is sent."""
    raise Cancelled


def locate_with_adapter(name: str, progress: Progress) -> tuple[Path, Path | None]:
    """Give a model's folder. If the name is a PEFT adapter's, give its base model's and its own."""
    folder = locate(name, progress)
    config = folder / "adapter_config.json"
    if not config.exists():
        return folder, None
    try:
        base = str(json.loads(config.read_bytes())["base_model_name_or_path"])
    except (OSError, ValueError, KeyError) as error:
        raise ModelError(f"{config}: names no base model") from error
    return locate(base, progress), folder


def locate(name: str, progress: Progress) -> Path:
    if Path(name).is_absolute():
        folder = Path(name)
    else:
        try:
            folder = _cached(name) or _download(name, progress)
        except Cancelled:
            raise
        except Exception as error:
            raise ModelError(
                f"{name}: not a folder, and not downloaded: {describe(error)}; check its name"
                " and the network, and try again"
            ) from error
    if not _has_weights(folder):
        raise ModelError(f"{name}: holds no model weights")
    return folder


def _has_weights(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for patterns in _WEIGHTS for pattern in patterns)


def _snapshot(name: str, weights: list[str], **options: Any) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Read when the library is imported.
    from huggingface_hub import snapshot_download

    wanted = _SMALL + weights
    folder = snapshot_download(
        name, allow_patterns=wanted, ignore_patterns=_OTHER_EXPORTS, **options
    )
    return Path(folder)


def _cached(name: str) -> Path | None:
    for weights in _WEIGHTS:
        with suppress(FileNotFoundError):
            folder = _snapshot(name, weights, local_files_only=True)
            if any(any(folder.glob(pattern)) for pattern in weights):
                return folder
    return None


def _download(name: str, progress: Progress) -> Path:
    from tqdm import tqdm

    class Relay(tqdm):  # type: ignore[type-arg]
        """Stands in for the hub's bars, and passes on the one that counts bytes written."""

        def __init__(self, *arguments: Any, **options: Any) -> None:
            self.counts_bytes = str(options.get("desc")).startswith("Reconstructing")
            super().__init__(*arguments, **{**options, "file": io.StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if self.counts_bytes:
                progress(name, int(self.n), int(self.total or 0))

    progress(name, 0, 0)
    for weights in _WEIGHTS:
        folder = _snapshot(name, weights, tqdm_class=Relay)
        if _has_weights(folder):
            break
    return folder
