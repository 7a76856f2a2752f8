"""CPU a frame of `run` beside stock Ultralytics pose and detection: `python benchmarks/run_cost.py VIDEO...`.

Both decode the video and use one thread. Start-up is left out of both, by timing from the tenth frame.
"""

import os
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import attention_ros  # noqa: F401  (switches telemetry off)

# isort: split
from onnxruntime import InferenceSession, SessionOptions

from attention_ros.api import Job
from attention_ros.io.sources import open_source
from attention_ros.perception import weights
from attention_ros.settings import Settings

WARM_UP, STOCK_FRAMES = 10, 40


class OneThread(InferenceSession):
    """Ultralytics opens an .onnx file with a thread for each core, whose spinning would count against it."""

    def __init__(self, path, options=None, providers=None, **_):
        options = options or SessionOptions()
        options.intra_op_num_threads = 1
        super().__init__(path, options, providers=providers)


def ours_ms(video, scratch, **settings):
    stamps_s = []
    job = Job(video, [Path(scratch, "out.jsonl")], Settings(**settings), None, None)
    job.write(lambda: stamps_s.append(time.process_time()) is None)
    return 1000 * (stamps_s[-1] - stamps_s[WARM_UP]) / (len(stamps_s) - 1 - WARM_UP)


def stock_ms(video):
    import torch
    from ultralytics import YOLO

    networks = [
        YOLO(weights.find(name, Settings()), task=task)
        for name, task in (("yolo11n-pose", "pose"), ("yolo11n", "detect"))
    ]
    for frame in islice(open_source(video), WARM_UP + STOCK_FRAMES):
        if frame.index == WARM_UP:
            torch.set_num_threads(1)
            start_s = time.process_time()
        for network in networks:
            network.predict(frame.bgr, device="cpu", verbose=False)
    return 1000 * (time.process_time() - start_s) / (frame.index + 1 - WARM_UP)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, patch("onnxruntime.InferenceSession", OneThread):
        os.environ["YOLO_CONFIG_DIR"] = folder
        for name in sys.argv[1:]:
            ours, lean, stock = ours_ms(name, folder), ours_ms(name, folder, held_objects=False), stock_ms(name)
            print(Path(name).name, f"stock {stock:.1f} ms, ours {ours:.1f} ({ours / stock:.2f}), no held {lean:.1f}")
