"""A seated man before a RealSense camera, through the real pose model."""

import itertools
import runpy
from collections import defaultdict
from pathlib import Path

import numpy as np

from attention_ros.gaze.boxes import locate
from attention_ros.gaze.depth import DepthMap
from attention_ros.gaze.sighting import Surveyor
from attention_ros.perception.pose import PoseStage
from attention_ros.settings import Settings

ADULT_M = {"upper arm": 0.28, "forearm": 0.24, "thigh": 0.4, "shoulder width": 0.34, "trunk": 0.48}
CUP_XYXY = np.array([435.0, 378, 468, 424])


def test_limbs_have_an_adults_lengths_and_the_cup_stands_still_on_the_floor(shared_data):
    benchmark = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "gaze_real.py"))
    pose, surveyor, lengths_m, cups_m = PoseStage(Settings()), Surveyor(), defaultdict(list), []
    for frame in itertools.islice(benchmark["frames"](shared_data / "rgbd" / "pointing"), 15):
        space = surveyor.step(pose.step(frame), DepthMap(frame.depth_m, frame.intrinsics))
        cups_m.append(locate(CUP_XYXY, space).centre_m)
        for limb, length_m in benchmark["limb_lengths"](space):
            lengths_m[limb].append(length_m)
    for limb, adult_m in ADULT_M.items():
        assert abs(np.median(lengths_m[limb]) - adult_m) < 0.25 * adult_m and np.std(lengths_m[limb]) < 0.04, limb
    assert np.ptp(cups_m, axis=0).max() < 0.03
    assert 0 < space.people["1"].pose.heights_m(cups_m[-1]) < 0.12
