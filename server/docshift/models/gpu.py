"""Find out whether there is a GPU that can run the model, before its model is downloaded."""

import ctypes
import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path

from docshift.cache import cache_folder, digest
from docshift.errors import ModelError
from docshift.extras import has_torch

_LEAST_MEMORY = 4.5e9  # bytes: the default model in 16 bits, its KV cache, and CUDA's own
_PROBE_SECONDS = 120
# This fails where torch has no kernels for the card, or the driver is too old for torch.
_PROBE = "import torch; x = torch.ones(8, 8, device='cuda').half(); (x @ x + x).sum().item()"
_LASTING = re.compile(r"no kernel image|too old|insufficient")  # Any other fault may pass.
_BUSY = re.compile(r"out of memory|busy")


def has_usable_gpu() -> bool:
    """Importing torch takes seconds, so a card is tried once for each driver and torch."""
    if not (library := _cuda_torch()) or not (card := _first_card()):
        return False
    name, memory, driver = card
    if memory < _LEAST_MEMORY:
        return False
    key = digest(repr((name, driver, str(library), library.stat().st_mtime_ns)))
    verdict = cache_folder("process") / f"gpu-{key}"
    fault = verdict.read_text("utf-8") if verdict.exists() else _probe()
    if not verdict.exists() and (not fault or _LASTING.search(fault)):
        verdict.write_text(fault, "utf-8")
    if fault:
        print(f"Using the CPU, because torch cannot run on the {name}: {fault}", file=sys.stderr)
    return not fault


def require_gpu() -> None:
    """Raise if torch cannot run on the card that the user asked for."""
    if (fault := _probe()) and not _BUSY.search(fault):
        raise ModelError(f"torch cannot run on this GPU ({fault}); set DOCSHIFT_DEVICE=cpu")


def _probe() -> str:
    """Give torch's error, or "" if there was none."""
    command = [sys.executable, "-P", "-c", _PROBE]
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_PROBE_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired:
        return f"it was busy for {_PROBE_SECONDS} seconds"
    if done.returncode == 0:
        return ""
    errors = [line for line in done.stderr.splitlines() if "Error: " in line]
    return errors[-1] if errors else f"it exited with {done.returncode}"


def _cuda_torch() -> Path | None:
    """Give the installed torch's CUDA library, if it has one."""
    torch = importlib.util.find_spec("torch") if has_torch() else None
    if not torch or not torch.origin:
        return None
    return min(Path(torch.origin).parent.glob("lib/*torch_cuda*"), default=None)


def _first_card() -> tuple[str, int, int] | None:
    """Give its name, its bytes of memory and the driver's version, as the driver reports them."""
    try:
        cuda = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return None
    card, version, memory = ctypes.c_int(), ctypes.c_int(), ctypes.c_size_t()
    name = ctypes.create_string_buffer(256)
    failed = (
        cuda.cuInit(0)
        or cuda.cuDeviceGet(ctypes.byref(card), 0)
        or cuda.cuDeviceGetName(name, len(name), card)
        or cuda.cuDeviceTotalMem_v2(ctypes.byref(memory), card)
        or cuda.cuDriverGetVersion(ctypes.byref(version))
    )
    return None if failed else (name.value.decode(), memory.value, version.value)
