from importlib import resources
from itertools import islice

import numpy as np
import pytest
from made_up import attention_ros
from scenes import HAND_ON_CUP, person

from attention_ros import analyse, geometry, overlay
from attention_ros.api import Job
from attention_ros.attention import pixels
from attention_ros.attention.heatmap import mean_heat
from attention_ros.attention.window import Recent
from attention_ros.errors import UserError
from attention_ros.io.labels import read_labels
from attention_ros.settings import Settings

DEMO = resources.files("attention_ros") / "demo"
TRACKS = next(DEMO.glob("demo.tracks.*"))


def test_a_candidates_score_is_the_mean_heat_in_its_box():
    heat = np.zeros((224, 224))
    heat[10:20, 30:40] = 0.8
    boxes = np.array([[30.0, 10, 40, 20], [30, 10, 50, 30], [35, 15, 35.1, 15.1], [0, 0, 9, 9], [300, 0, 320, 9]])
    assert mean_heat(heat, boxes) == pytest.approx([0.8, 0.2, 0.8, 0, 0])


def test_the_mask_is_one_on_the_skeleton_and_zero_elsewhere():
    bgr, keypoints = np.zeros((480, 640, 3), np.uint8), person(HAND_ON_CUP).keypoints[0]
    mask = pixels.with_mask(pixels.squashed(bgr), pixels.in_square(keypoints, bgr))[..., 3]
    x, y = pixels.in_square(keypoints[[8, 10]], bgr).mean(axis=0)[:2].astype(int)  # the middle of a forearm
    assert (mask[y, x], mask.max(), mask[0, 0]) == (1, 1, 0)
    assert mask.mean() < 0.03


def test_a_window_of_recent_items_is_sampled_by_time_for_each_person_and_ends_at_a_restart():
    recent = Recent()
    for index in range(40):
        window = recent.window("1", index / 30, index)
        recent.window("2", index / 30, -index)
    assert window == [21, 24, 27, 30, 33, 36, 39]
    assert recent.window("1", 0, "new") == ["new"] * 7


def test_the_shipped_weights_warm_the_fridge_that_the_person_goes_to_and_the_overlay_shows_it():
    labels = {label.frame: label for label in read_labels(next(DEMO.glob("demo.labels.*")))}
    set_off, arrived = (min(it.frame for it in labels.values() if it.phase == phase) for phase in ("approach", "reach"))
    steps = Job(DEMO / "demo.mp4", (), Settings(model="heatmap"), None, TRACKS).steps()
    right = []
    for frame, result in islice(steps, set_off, arrived):
        truth = labels[frame.index].attended.xyxy
        right.append(geometry.iou(result.attention[0].attended.xyxy, truth).max(initial=0) > 0.5)
    assert np.mean(right) > 0.5
    warm = overlay.heat_picture(result, frame.size) > 128
    assert np.abs(overlay.draw(frame.bgr, result).astype(int) - frame.bgr)[warm].mean() > 10


def test_tracks_alone_are_refused_by_run_and_eval():
    with pytest.raises(UserError, match="needs pictures"):
        next(analyse(TRACKS, model="heatmap"))
    assert "needs pictures" in attention_ros("eval", TRACKS, "--model", "heatmap").stderr


def test_bincls_is_not_shipped_and_says_how_to_get_it():
    with pytest.raises(UserError, match="train bincls"):
        analyse(TRACKS, model="bincls")
