"""Tells a robot which object a person is walking to, reaching for or using."""

import importlib
import os
from typing import Any

# These libraries report usage or install packages unless told not to before they are imported.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false"
)
# Our matrices are small, and idle BLAS threads spin against the other nodes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """Loads `analyse` and `run` on first use, so that importing one module does not import them all."""
    if name in ("analyse", "run"):
        return getattr(importlib.import_module("attention_ros.api"), name)
    raise AttributeError(f"module 'attention_ros' has no attribute {name!r}")
