"""The how-to in docs/training.md, on pictures simple enough to learn in seconds."""

import os
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np

from attention_ros import analyse, geometry

EXAMPLE = Path(__file__).parents[2] / "examples" / "fine_tune_detector.py"
# The test weights hold no detector as a checkpoint, so the pose model's layers stand in for one.
MAKE_START = "import sys; from ultralytics import YOLO; YOLO('yolo11n.yaml').load(sys.argv[1]).save(sys.argv[2])"


def shelf(rng, width=96, height=96):
    picture = cv2.resize(rng.integers(60, 160, (6, 6, 3), np.uint8), (width, height))
    x, y = rng.integers(0, 60, 2).tolist()
    cv2.rectangle(picture, (x, y), (x + 32, y + 32), (30, 30, 240), -1)
    cv2.circle(picture, (x + 16, y + 16), 7, (255, 255, 255), -1)
    return picture, np.array([x, y, x + 32, y + 32])


def test_a_detector_taught_a_new_class_reports_it(tmp_path):
    rng = np.random.default_rng(0)
    for folder in ("images", "labels", "clip"):
        (tmp_path / folder).mkdir()
    for number in range(32):
        picture, box = shelf(rng)
        cv2.imwrite(tmp_path / "images" / f"{number}.png", picture)
        x, y = geometry.centres(box) / 96
        (tmp_path / "labels" / f"{number}.txt").write_text(f"0 {x} {y} {1 / 3} {1 / 3}")
    (tmp_path / "data.yaml").write_text("train: images\nval: images\nnames: [pill box]\n")
    pose = Path(os.environ["ATTENTION_ROS_MODELS"], "yolo11n-pose.pt")
    for arguments in (
        ["-c", MAKE_START, pose, "start.pt"],
        [EXAMPLE, "data.yaml", "--start", "start.pt", "--out", "mine.pt", "--epochs", "25", "--size-px", "96"],
    ):
        subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env={**os.environ, "YOLO_CONFIG_DIR": str(tmp_path)}, check=True
        )

    picture, box = shelf(rng)
    cv2.imwrite(tmp_path / "clip" / "1.png", cv2.copyMakeBorder(picture, 0, 384, 0, 544, cv2.BORDER_REPLICATE))
    (result,) = analyse(tmp_path / "clip", detector_weights=str(tmp_path / "mine.pt"), held_objects=False)
    found = result.observation.detections
    assert set(found.labels) == {"pill box"}
    assert geometry.iou(found.xyxy, box[None]).max() > 0.5
