from importlib import resources
from itertools import islice

import numpy as np
import pytest
from made_up import attention_ros, write, write_video

from attention_ros import analyse, geometry
from attention_ros.io.labels import LabelsWriter
from attention_ros.io.sources import open_source
from attention_ros.perception.patches import GRID
from attention_ros.scene import HELD, Label, Objects
from attention_ros.training.held_examples import Example, targets_of


def test_targets_peak_on_the_patch_at_an_objects_centre():
    on_object, boxes, _ = targets_of(Example(None, None, np.array([[2.0, 4, 5, 7], [20, 20, 30, 30]]), "use"))
    assert divmod(on_object.argmax(), GRID) == (5, 3)
    assert (on_object.max(), on_object[-1]) == pytest.approx((1, 0))
    assert boxes[on_object.argmax()].tolist() == [2, 4, 5, 7]


def test_a_head_trained_from_scratch_finds_what_was_labelled(tmp_path):
    (frame,) = islice(open_source(resources.files("attention_ros") / "demo" / "demo.mp4"), 1)
    clip = write_video(tmp_path / "clip.mp4", [frame.bgr] * 6)
    people = next(analyse(clip)).observation.people
    torso_px = geometry.body_scale(people.keypoints, people.xyxy)
    belt = geometry.boxes_around(people.keypoints[:, geometry.HIPS, :2].mean(axis=1), 0.3 * torso_px)
    labels = [Label(index, people.xyxy[0], "use", Objects(("",), ("belt",), belt, [1])) for index in range(6)]
    write(LabelsWriter(tmp_path / "clip.labels.jsonl"), labels)

    trained = attention_ros("train", "held", clip, "--out", tmp_path / "mine.onnx", "--from-scratch", "--updates", 60)
    assert trained.returncode == 0, trained.stderr
    found = next(analyse(clip, held_weights=str(tmp_path / "mine.onnx"))).observation.detections
    assert geometry.iou(found[np.array(found.labels) == HELD].xyxy[:1], belt) > 0.5
