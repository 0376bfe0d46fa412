"""Which model runs, and where. Only the user decides: never the opened repository."""

import os
import platform
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from docshift.errors import SettingsError
from docshift.models.gpu import has_usable_gpu

CPU_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"  # the default without CUDA
LIGHT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"  # for machines with little memory
GPU_MODEL = "Qwen/Qwen2.5-Coder-1.5B-Instruct"
ENCODER = "Xenova/all-MiniLM-L6-v2"  # the ONNX export of sentence-transformers' model
KNOWN_MODELS = (CPU_MODEL, LIGHT_MODEL, GPU_MODEL)
# The hub commit of each pinned model. Any other model follows its main branch.
REVISIONS = {CPU_MODEL: "31b70e2e869a7173562077fd711b654946d38674"}

_URL = re.compile(r"(?i)https?://([^/?#\s\[\]]*@)?([\w.-]+|\[[\da-f:.]+\])(:\d*)?([/?]\S*)?")


@dataclass(frozen=True)
class ModelChoice:
    model: str  # a hub name, an absolute folder, or a name that the endpoint knows
    device: str  # "cpu", "cuda", "mps" or "endpoint"
    runtime: str = "auto"  # or "torch"
    threads: int = 1
    endpoint: str = ""

    @property
    def host(self) -> str:
        return host_of(self.endpoint)


def host_of(url: str) -> str:
    """Give a URL's host and port, without any credentials."""
    return urlsplit(url).netloc.rpartition("@")[2]


def choose_model(model: str | None = None, endpoint: str | None = None) -> ModelChoice:
    """Combine the command line's choices with the environment's."""
    runtime = _option("DOCSHIFT_RUNTIME", ("auto", "torch"))
    endpoint = endpoint or os.environ.get("DOCSHIFT_ENDPOINT", "").strip()
    name = model or os.environ.get("DOCSHIFT_MODEL", "").strip()
    if endpoint:
        if not _URL.fullmatch(endpoint):
            raise SettingsError("the endpoint must be a URL such as http://localhost:8080/v1")
        return ModelChoice(name, "endpoint", runtime, _threads(), endpoint)
    # A relative folder counts only if it was typed here: it could be the repository's own.
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib raises on an unknown user)
    if folder.is_absolute() or (model and folder.is_dir() and name not in KNOWN_MODELS):
        name = str(folder.resolve())
    device = _chosen_device() or ("cuda" if has_usable_gpu() else "cpu")
    default = GPU_MODEL if device == "cuda" else CPU_MODEL
    return ModelChoice(name or default, device, runtime, _threads())


def training_device() -> str:
    """Training has no int8 path, so unlike writing it takes Apple silicon's GPU unasked."""
    if device := _chosen_device():
        return device
    if sys.platform == "darwin" and platform.machine() == "arm64":
        return "mps"
    return "cuda" if has_usable_gpu() else "cpu"


def _chosen_device() -> str | None:
    device = _option("DOCSHIFT_DEVICE", ("auto", "cpu", "cuda", "mps"))
    return None if device == "auto" else device


def _option(variable: str, choices: tuple[str, ...]) -> str:
    value = os.environ.get(variable, "").strip().lower() or choices[0]
    if value not in choices:
        raise SettingsError(f"{variable} must be one of {', '.join(choices)}, not {value!r}")
    return value


def _threads() -> int:
    if value := os.environ.get("DOCSHIFT_THREADS", "").strip().lstrip("0"):
        if not value.isdecimal():
            raise SettingsError(f"DOCSHIFT_THREADS must be a whole number, not {value!r}")
        return int(value)
    # Half leaves room for the editor. With two cores, the model's low priority has to do that.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(max(cores // 2, 2), cores, 8)
