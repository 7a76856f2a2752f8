"""Tells a robot which object a person is walking to, reaching for or using."""

import os

# These libraries report usage or install packages unless told not to before they are imported.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false"
)
# Our matrices are small, and idle BLAS threads spin against the other nodes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

__version__ = "0.1.0"
