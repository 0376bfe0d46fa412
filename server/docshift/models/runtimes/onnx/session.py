"""ONNX Runtime, without the telemetry that its official builds send by default."""

import os
import platform
from pathlib import Path
from typing import Any

import numpy as np

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read once, on import.

import onnxruntime

# The KV cache's number format. On x86, attention over float16 is computed in float32. On Arm it
# would be summed in float16, which large keys overflow.
CACHE_TYPE = np.float16 if platform.machine().lower() in ("x86_64", "amd64") else np.float32


def open_session(path: Path, threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # No two passes have the same shapes.
    # Threads spin between the operations of one pass, and sleep between passes.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
