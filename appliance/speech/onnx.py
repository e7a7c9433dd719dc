"""ONNX sessions that share a small computer politely."""

import importlib.util
import os
from pathlib import Path
from typing import Any

import onnxruntime

from appliance.trouble import Trouble


def bundled() -> Path:
    """openWakeWord's model folder. Importing the package would cost 100 MB, for its trainer."""
    spec = importlib.util.find_spec("openwakeword")
    assert spec and spec.origin
    return Path(spec.origin).parent / "resources" / "models"


def session(model: Path, threads: int = 1) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.enable_cpu_mem_arena = False  # It would keep the longest sentence's memory for good.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4  # Errors are raised as well, and an aborted run is none.
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # Its errors share no narrower base.
        raise Trouble(f"{model} is not a usable ONNX model: {error}") from None


def session_from(model: bytes, threads: int) -> Any:
    """By way of a file in memory, because a session given the bytes would keep them for good."""
    with os.fdopen(os.memfd_create("model"), "wb") as file:
        file.write(model)
        file.flush()
        return session(Path(f"/proc/self/fd/{file.fileno()}"), threads)
