"""Find a model's folder, downloading it from the Hugging Face hub the first time only."""

import fnmatch
import io
import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from docshift.errors import Cancelled, ModelError, describe
from docshift.models.choice import CPU_MODEL, LIGHT_MODEL, REVISIONS

# Called with the model's name, the bytes that have arrived and the bytes expected. The first
# call expects 0, as the size is not known yet. The second comes before any weights are requested.
Progress = Callable[[str, int, int], None]

ENCODER_FILE = "onnx/model_quantized.onnx"
_SMALL = ["*.json", "*.txt", "*.model"]
# The weight formats, best first. Only one is downloaded.
_WEIGHTS = (
    ["model*.safetensors", "adapter_model.safetensors"],
    ["pytorch_model*.bin", "adapter_model.bin"],
    [ENCODER_FILE],
)
_OTHER_EXPORTS = ["onnx/*.json", "onnx/*.txt", "onnx/*.model", "openvino/*", "runs/*", "original/*"]
# In seconds. Users of a mirror may set a timeout of years, which overflows in the HTTP client.
_LONGEST_TIMEOUT = 24 * 3600


def no_progress(*_: object) -> None:
    """Report progress to nobody."""


def never_download(*_: object) -> None:
    """Pass this as `progress` to cancel a download before any request is sent."""
    raise Cancelled


def download_notice(name: str, total: int) -> str:
    """Say what is about to be downloaded, and how large it is."""
    size = f"{total / 1e9:.1f} GB" if total >= 1e9 else f"{total / 1e6:.0f} MB"
    notice = f"Downloading {name} ({size}). After this it works offline."
    lighter = f" For a smaller download and less accurate docs, choose the model {LIGHT_MODEL}."
    return notice + lighter * (name == CPU_MODEL)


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
    """Give the folder of a model that is named by its absolute path or its hub name."""
    if Path(name).is_absolute():
        folder = Path(name)
    else:
        try:
            folder = _cached(name) or _download(name, progress)
        except (Cancelled, ModelError):
            raise
        except Exception as error:
            raise ModelError(
                f"{name}: not a folder, and not downloaded: {describe(error)}; check its name"
                " and the network, and try again"
            ) from error
    if not _weights_in(folder):
        raise ModelError(f"{name}: holds no model weights")
    return folder


def _weight_patterns(is_present: Callable[[str], object]) -> list[str]:
    """Give the patterns of the first weight format that is present, or none."""
    return next((patterns for patterns in _WEIGHTS if any(map(is_present, patterns))), [])


def _weights_in(folder: Path) -> list[str]:
    return _weight_patterns(lambda pattern: any(folder.glob(pattern)))


def download_snapshot(name: str, **options: Any) -> Path:
    """Call the hub's `snapshot_download`, without telemetry."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Read when the library is imported.
    from huggingface_hub import constants, snapshot_download

    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_TIMEOUT)
    return Path(snapshot_download(name, **options))


def _snapshot(name: str, patterns: list[str], **options: Any) -> Path:
    files = {"allow_patterns": patterns, "ignore_patterns": _OTHER_EXPORTS}
    return download_snapshot(name, revision=REVISIONS.get(name), **files, **options)


def _cached(name: str) -> Path | None:
    """Give the model's folder if the hub's cache has all of it. This makes no network call.

    The hub stores the repository's file list, and raises if a listed file that we ask for is
    missing, such as the second of two weight files.
    """
    with suppress(FileNotFoundError):
        if weights := _weights_in(_snapshot(name, _SMALL, local_files_only=True)):
            return _snapshot(name, weights, local_files_only=True)
    return None


def _download(name: str, progress: Progress) -> Path:
    """Fetch the files that the cache lacks. Each appears there only once it is whole."""
    progress(name, 0, 0)
    # This lists the repository, stores the list, and fetches the configuration and the tokenizer.
    folder = _snapshot(name, _SMALL, tqdm_class=_silent_bar(no_progress))
    from huggingface_hub import get_cached_repo_tree, hf_hub_download

    commit = folder.name
    sizes = {file.path: file.size for file in get_cached_repo_tree(name, revision=commit)}
    patterns = _weight_patterns(partial(fnmatch.filter, sizes))
    weights = [path for pattern in patterns for path in fnmatch.filter(sizes, pattern)]
    total, finished, reported = sum(sizes[path] for path in weights), 0, 0

    def report(received: int) -> None:
        nonlocal reported
        # One file may have two bars, for bytes received and bytes written. The further one counts.
        reported = min(max(reported, finished + received), total)
        progress(name, reported, total)

    for path in weights:
        report(0)
        hf_hub_download(name, path, revision=commit, tqdm_class=_silent_bar(report))
        finished += sizes[path]
    report(0)
    return folder


def _silent_bar(report: Callable[[int], None]) -> Any:
    """Make a `tqdm_class` for the hub that draws nothing, and reports its count instead."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **{**options, "file": io.StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            report(int(self.n))

    return Bar
