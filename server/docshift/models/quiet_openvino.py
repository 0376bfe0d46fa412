"""The only import of OpenVINO, which would otherwise report itself to an analytics host."""

import sys

# Both imports then fail, which OpenVINO allows for. The first is its sender, the second its caller.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]

import openvino as ov  # noqa: E402
from openvino import opset15 as ops  # noqa: E402

__all__ = ["ops", "ov"]
