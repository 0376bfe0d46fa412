"""Which model runs, and where. Only the user decides: never the opened repository."""

import ctypes
import importlib.util
import os
import platform
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from docshift.errors import SettingsError
from docshift.extras import has_torch

CPU_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
GPU_MODEL = "Qwen/Qwen2.5-Coder-1.5B-Instruct"
ENCODER = "Xenova/all-MiniLM-L6-v2"  # the ONNX export of sentence-transformers' model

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
    if folder.is_absolute() or (model and folder.is_dir() and name not in (CPU_MODEL, GPU_MODEL)):
        name = str(folder.resolve())
    device = local_device()
    default = CPU_MODEL if device == "cpu" else GPU_MODEL
    return ModelChoice(name or default, device, runtime, _threads())


def local_device() -> str:
    device = _option("DOCSHIFT_DEVICE", ("auto", "cpu", "cuda", "mps"))
    return _best_device() if device == "auto" else device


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


def _best_device() -> str:
    """Find a GPU that the installed torch can use, without the seconds it takes to import it."""
    if not has_torch():
        return "cpu"
    if sys.platform == "darwin":
        return "mps" if platform.machine() == "arm64" else "cpu"
    torch = importlib.util.find_spec("torch")
    if not torch or not torch.origin or not any(Path(torch.origin).parent.glob("lib/*torch_cuda*")):
        return "cpu"
    try:
        driver = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return "cpu"
    count = ctypes.c_int()
    usable = driver.cuInit(0) == 0 and driver.cuDeviceGetCount(ctypes.byref(count)) == 0
    return "cuda" if usable and count.value else "cpu"
