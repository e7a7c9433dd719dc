"""ONNX sessions that share a small computer politely."""

import importlib.util
from pathlib import Path
from typing import Any

import onnxruntime

from appliance.trouble import Trouble


def bundled() -> Path:
    """openWakeWord's model folder. Importing the package would cost 100 MB, for its trainer."""
    spec = importlib.util.find_spec("openwakeword")
    assert spec and spec.origin
    return Path(spec.origin).parent / "resources" / "models"


def session(model: Path | bytes, threads: int = 1) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.enable_cpu_mem_arena = False  # It would keep the longest sentence's memory for good.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4  # Errors are raised as well, and an aborted run is none.
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # Its errors share no narrower base.
        name = model if isinstance(model, Path) else "The voice"
        raise Trouble(f"{name} is not a usable ONNX model: {error}") from None
