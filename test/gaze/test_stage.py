"""The attention stage with depth: good, bad and absent."""

import struct
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
import rgbd_room as room
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from made_up import MESSAGES, compressed, header, image, seeded

from attention_ros.attention.model import Belief
from attention_ros.attention.stage import AttentionStage
from attention_ros.errors import UserError
from attention_ros.gaze.model import SHIPPED, GazeModel
from attention_ros.gaze.reach import doubted
from attention_ros.io.encodings import frame_from
from attention_ros.scene import Intrinsics, Objects
from attention_ros.settings import AttentionSettings

BGR, DEPTH_M = room.frame().bgr, room.depth()
DEPTH_MM = np.rint(DEPTH_M * 1000).astype(np.uint16)
FAR_CUP_M = room.CUP_M * (room.CUP_M[2] + 1.1) / room.CUP_M[2]


def stage(hindsight=False, **settings):
    return AttentionStage(AttentionSettings(model="nearest", **settings), hindsight)


def settled(frame, **settings):
    attention = stage(**settings)
    return [attention.step(room.observation(index), frame) for index in range(4)][-1]


def info(pinhole=room.PINHOLE, size=room.SIZE, frame_id="camera", roi=None, **fields):
    message = MESSAGES.camera_info(pinhole, size, header(0, frame_id))
    return replace(message, roi=replace(message.roi, **(roi or {})), **fields)


def png(values):
    return cv2.imencode(".png", values)[1].tobytes()


def with_holes(depth, missing):
    return np.where(np.indices(depth.shape).sum(axis=0) % 7 == 0, missing, depth).astype(depth.dtype)


INVERSE = np.rint(10100 / DEPTH_M - 1009).astype(np.uint16)
GOOD = {
    "16UC1": (image(with_holes(DEPTH_MM, 0), "16UC1"), info()),
    "mono16": (image(DEPTH_MM, "mono16"), info()),
    "32FC1 with NaN": (image(with_holes(DEPTH_M, np.nan), "32FC1"), info()),
    "32FC1 with Inf": (image(with_holes(DEPTH_M, np.inf), "32FC1"), info()),
    "16-bit PNG": (compressed(png(DEPTH_MM), "png"), info()),
    "compressedDepth 16UC1": (compressed(bytes(12) + png(DEPTH_MM), "16UC1; compressedDepth png"), info()),
    "compressedDepth 32FC1": (
        compressed(struct.pack("<iff", 0, 10100, -1009) + png(with_holes(INVERSE, 0)), "32FC1; compressedDepth"),
        info(),
    ),
    "binning": (
        image(DEPTH_MM, "16UC1"),
        info(Intrinsics(1000, 1000, 639, 479), (1280, 960), binning_x=2, binning_y=2),
    ),
    "region of interest": (
        image(DEPTH_MM, "16UC1"),
        info(
            Intrinsics(500, 500, 619.5, 439.5),
            (1280, 960),
            roi={"x_offset": 300, "y_offset": 200, "width": 640, "height": 480},
        ),
    ),
}
BAD = {
    "8 bits": (image((DEPTH_MM // 32).astype(np.uint8), "mono8"), info(), "8 bits"),
    "8-bit PNG": (compressed(png((DEPTH_MM // 32).astype(np.uint8)), "png"), info(), "8 bits"),
    "RVL": (compressed(bytes(40), "16UC1; compressedDepth rvl"), info(), "RVL"),
    "another frame id": (image(DEPTH_MM, "16UC1", frame_id="infrared"), info(), "not registered"),
    "another size": (image(DEPTH_MM[::2, ::2], "16UC1"), info(), "not registered"),
    "another camera's info": (image(DEPTH_MM, "16UC1"), info(frame_id="infrared"), "not registered"),
    "K[0] is 0": (image(DEPTH_MM, "16UC1"), info(Intrinsics(0, 0, 0, 0)), "not calibrated"),
    "no camera info": (image(DEPTH_MM, "16UC1"), None, "no camera info"),
    "cut short": (replace(image(DEPTH_MM, "16UC1"), data=np.zeros(99, np.uint8)), info(), "cut short"),
    "all missing": (image(0 * DEPTH_MM, "16UC1"), info(), "fits a person"),
    "millimetres as floats": (image(1000 * DEPTH_M, "32FC1"), info(), "fits a person"),
    "fifths of a millimetre": (image(5 * DEPTH_MM, "16UC1"), info(), "fits a person"),
    "8 bits kept in 16": (image(DEPTH_MM // 16, "16UC1"), info(), "fits a person"),
}


@pytest.mark.parametrize("name", GOOD)
def test_every_kind_of_depth_and_camera_info_gives_the_same_places(name):
    result = settled(frame_from(0, image(BGR), *GOOD[name]))
    attention = result.attention[0]
    assert result.in_3d and not result.depth_problem
    np.testing.assert_allclose(attention.gaze.origin, (0, -0.44, 2.42), atol=0.05)
    np.testing.assert_allclose(attention.boxes_3d[0].centre_m, room.CUP_M, atol=0.03)


@pytest.mark.parametrize("name", BAD)
def test_bad_depth_gives_a_reason_and_no_position_while_2d_goes_on(name):
    depth, camera_info, reason = BAD[name]
    result = settled(frame_from(0, image(BGR), depth, camera_info))
    attention = result.attention[0]
    assert reason in result.depth_problem
    assert attention.gaze is None and not attention.boxes_3d and attention.attended.labels == ("cup",)


def test_a_gaze_is_a_unit_ray_out_of_the_face_with_its_point_on_it():
    gaze = settled(room.frame()).attention[0].gaze
    assert np.linalg.norm(gaze.direction) == pytest.approx(1) and gaze.direction[2] < -0.3
    assert sum(gaze.intentions.values()) == pytest.approx(1) and gaze.intention in gaze.intentions
    if gaze.point is not None:
        np.testing.assert_allclose(np.cross(gaze.point - gaze.origin, gaze.direction), 0, atol=1e-6)


def test_someone_who_faces_the_camera_with_nothing_before_them_gets_a_direction_alone():
    seen = room.observation()
    keypoints = seen.people.keypoints.copy()
    keypoints[:, 7:11] = 0
    seen = replace(seen, people=replace(seen.people, keypoints=keypoints))
    gaze = stage().step(seen, room.frame(depth_m=room.depth(None))).attention[0].gaze
    assert gaze.point is None and gaze.direction[2] < -0.7


def test_a_cup_at_the_hand_in_the_picture_but_a_metre_behind_it_is_not_attended():
    behind = room.frame(depth_m=room.depth(FAR_CUP_M))
    assert not len(settled(behind).attention[0].attended)
    assert settled(behind, use_depth=False).attention[0].attended.labels == ("cup",)
    assert settled(room.frame()).attention[0].attended.scores[0] == 1


def test_a_glass_in_the_hand_that_gives_no_depth_is_still_attended():
    depth_m = room.depth()
    depth_m[depth_m != room.depth(None)] = np.nan
    attention = settled(room.frame(depth_m=depth_m)).attention[0]
    assert attention.attended.labels == ("cup",)
    assert attention.boxes_3d[0] is None or np.linalg.norm(attention.boxes_3d[0].centre_m - room.CUP_M) < 0.15


def test_doubt_moves_belief_to_the_other_candidates_but_leaves_an_approach_or_reach_alone():
    probabilities, doubts = np.array([0.6, 0.3]), np.array([1.0, 0.0])
    using = doubted(Belief(probabilities, {"use": 0.9}), doubts).probabilities
    assert using[0] < 0.1 and 0.6 < using[1] < 0.9
    np.testing.assert_allclose(
        doubted(Belief(probabilities, {"approach": 0.5, "reach": 0.4}), doubts).probabilities, probabilities
    )


def test_hindsight_changes_only_the_gaze_and_survives_a_jump_back_in_time():
    attention = stage(hindsight=True)
    frames = [(0, room.depth()), (1, room.depth(None)), (2, None), (30, room.depth()), (0, room.depth())]
    results = [attention.step(room.observation(i), None if d is None else room.frame(i, d)) for i, d in frames]
    revised = list(attention.in_hindsight(results))
    assert [each.attention[0].gaze is None for each in revised] == [False, False, True, False, False]
    assert all(a.attention[0].attended is b.attention[0].attended for a, b in zip(results, revised, strict=True))
    assert revised[0].attention[0].gaze.intentions != results[0].attention[0].gaze.intentions
    np.testing.assert_allclose(revised[-1].attention[0].gaze.direction, results[0].attention[0].gaze.direction)


@seeded
@given(
    arrays(float, (17, 3), elements=st.sampled_from([0, 0, 1, 1, 1, 1, 1, -3, 1e4])),
    arrays(float, 4, elements=st.floats(-100, 800)),
    st.sampled_from([DEPTH_M, np.full_like(DEPTH_M, 2.5), np.where(DEPTH_M < 2.6, DEPTH_M, np.nan)]),
)
def test_wild_keypoints_and_boxes_give_finite_positions_or_none(factors, corners, depth_m):
    seen = room.observation()
    keypoints = np.clip(seen.people.keypoints * factors, (-1e6, -1e6, 0), (1e6, 1e6, 1))
    box = Objects(("",), ("cup",), np.sort(corners.reshape(2, 2), axis=0).reshape(1, 4), np.ones(1))
    seen = replace(seen, people=replace(seen.people, keypoints=keypoints), detections=box)
    attention = stage().step(seen, room.frame(depth_m=depth_m)).attention[0]
    values = [box.centre_m for box in attention.boxes_3d if box]
    values += [attention.gaze.origin, attention.gaze.direction] if attention.gaze else []
    assert np.isfinite(values).all()


@pytest.mark.parametrize("content", [None, b"", b"not a zip", SHIPPED.read_bytes()[:5000]], ids=range(4))
def test_missing_or_broken_gaze_weights_stop_the_start_and_name_the_file(tmp_path, content):
    path = tmp_path / "mine.npz"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(UserError, match=r"mine\.npz.*train gaze"):
        stage(gaze_weights=str(path))


@pytest.mark.parametrize("change", [{"C": np.zeros(3)}, {"names": np.array([{}])}, {"V": -np.ones((4, 3, 3))}])
def test_weights_of_the_wrong_shape_or_holding_a_pickle_are_refused(tmp_path, change):
    np.savez(tmp_path / "odd.npz", **dict(np.load(SHIPPED)) | change)
    with pytest.raises(UserError, match="damaged"):
        GazeModel.load(tmp_path / "odd.npz")


def test_without_depth_nothing_of_3d_is_imported_and_with_it_no_training_library():
    program = """
import sys, rgbd_room as room
from attention_ros.attention.stage import AttentionStage
from attention_ros.settings import AttentionSettings
stage = AttentionStage(AttentionSettings(model="nearest"))
stage.step(room.observation())
assert "attention_ros.gaze" not in sys.modules
assert stage.step(room.observation(1), room.frame(1)).attention[0].gaze
assert not {"scipy", "sklearn", "torch"} & set(sys.modules)
"""
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=SHIPPED.resolve().parents[1] / "test", capture_output=True
    )
    assert done.returncode == 0, done.stderr
