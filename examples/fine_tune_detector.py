"""Teaches the detector your own classes, such as a pill box. docs/training.md has the steps around it."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

import attention_ros  # noqa: F401  (switches Ultralytics' telemetry off)


def fine_tune(data: Path, out: Path, start: Path, epochs: int, size_px: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["YOLO_CONFIG_DIR"] = scratch
        from ultralytics import YOLO, utils

        (utils.USER_CONFIG_DIR / "Arial.ttf").touch()  # It would download this font, for plots that we do not make.
        model = YOLO(start)
        model.train(data=data.resolve(), epochs=epochs, imgsz=size_px, nbs=16, project=scratch, plots=False, amp=False)
        shutil.copyfile(model.trainer.best, out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data.yaml of a data set in Ultralytics' format")
    parser.add_argument("--start", type=Path, required=True, help="yolo11n.pt; `attention-ros models` says where")
    parser.add_argument("--out", type=Path, required=True, help="the .pt file to write")
    parser.add_argument("--epochs", type=int, default=60)
    parser.add_argument("--size-px", type=int, default=640)
    arguments = parser.parse_args()
    if arguments.out.exists():
        parser.error(f"{arguments.out} exists; choose another name")
    fine_tune(**vars(arguments))
