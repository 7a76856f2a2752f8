"""Skeletons, the floor, voxels and boxes, in a room whose measures are known."""

from dataclasses import replace

import numpy as np
import pytest
import rgbd_room as room

from attention_ros.gaze.boxes import locate
from attention_ros.gaze.candidates import cast
from attention_ros.gaze.depth import DepthMap, unit
from attention_ros.gaze.features import heading
from attention_ros.gaze.floor import find_floor
from attention_ros.gaze.sighting import Surveyor
from attention_ros.gaze.skeleton import JOINTS
from attention_ros.scene import KEYPOINTS, Intrinsics

TRUE_M = np.array([room.JOINTS_M[name] for name in JOINTS[3:]])
CUP_XYXY = room.observation().detections.xyxy[0]


def surveyed(depth_m, observation=None):
    return Surveyor().step(observation or room.observation(), DepthMap(depth_m, room.PINHOLE))


def joint_errors_m(space):
    return np.linalg.norm(space.people["1"].pose.skeleton.joints_m[3:] - TRUE_M, axis=1)


def patched(name, value_m, half_px=20):
    depth_m, (x, y) = room.depth(), room.pixel(room.JOINTS_M[name]).astype(int)
    depth_m[y - half_px : y + half_px, x - half_px : x + half_px] = value_m
    return depth_m


def test_every_joint_is_found_within_a_few_centimetres():
    assert joint_errors_m(surveyed(room.depth())).max() < 0.06


def test_with_half_the_pixels_missing_the_skeleton_is_as_good():
    holes = np.random.default_rng(0).random(room.SIZE[::-1]) < 0.5
    assert joint_errors_m(surveyed(np.where(holes, np.nan, room.depth()))).max() < 0.06


@pytest.mark.parametrize("name", ["left_wrist", "left_elbow", "right_knee", "left_shoulder"])
@pytest.mark.parametrize("value_m", [np.nan, room.WALL_M, 3.2, 1.2], ids=["hole", "wall", "shelf behind", "in front"])
def test_a_joint_whose_pixels_show_something_else_stays_with_the_body(name, value_m):
    assert joint_errors_m(surveyed(patched(name, value_m))).max() < 0.15


def test_a_person_with_only_a_head_and_shoulders_is_still_placed():
    seen = room.observation()
    keypoints = seen.people.keypoints * (np.arange(len(KEYPOINTS)) < 7)[:, None]
    pose = surveyed(room.depth(), replace(seen, people=replace(seen.people, keypoints=keypoints))).people["1"].pose
    np.testing.assert_allclose(pose.eyes_m, (0, -0.44, 2.42), atol=0.06)
    assert np.isfinite(pose.phi).all() and not len(pose.palms_m)


def test_a_person_whose_head_is_out_of_the_picture_is_not_placed():
    seen = room.observation()
    keypoints = seen.people.keypoints * (np.arange(len(KEYPOINTS)) >= 5)[:, None]
    assert not surveyed(room.depth(), replace(seen, people=replace(seen.people, keypoints=keypoints))).people


def test_the_eight_directions_are_unit_vectors_in_the_persons_own_frame():
    pose = surveyed(room.depth()).people["1"].pose
    face, head_normal, trunk_normal, neck, left_hand, right_hand, *_ = directions = pose.phi.reshape(8, 3)
    np.testing.assert_allclose(np.linalg.norm(directions, axis=1), 1)
    np.testing.assert_allclose(pose.axes, [(0, 0, -1), (1, 0, 0), (0, -1, 0)], atol=0.06)
    assert min(face[0], head_normal[0], trunk_normal[0], neck[2]) > 0.95
    assert left_hand[1] > 0 > right_hand[1]


@pytest.mark.parametrize("turn_rad", [0, 1, -2.5])
def test_alignment_finds_the_turn_whatever_the_persons_place_and_size(turn_rad):
    ahead = np.array([np.cos(turn_rad), np.sin(turn_rad), 0])
    trunk = np.outer([0.2, -0.2, 0.15, -0.15], np.cross((0, 0, 1), ahead)) + np.outer([1, 1, 0, 0], (0, 0, 0.5))
    np.testing.assert_allclose(heading(1.2 * trunk + (3, -1, 2)), ahead, atol=1e-9)


@pytest.mark.parametrize(("pitch_rad", "height_m"), [(0, 1.2), (0.3, 0.7), (0.65, 2.3), (-0.1, 0.6)])
def test_the_floor_is_found_through_noise_from_a_low_or_a_high_camera(pitch_rad, height_m):
    depth_m = room.empty_room(pitch_rad, height_m) * np.random.default_rng(0).normal(1, 0.004, room.SIZE[::-1])
    floor = find_floor(DepthMap(depth_m, room.PINHOLE))
    np.testing.assert_allclose(floor.up, (0, -np.cos(pitch_rad), -np.sin(pitch_rad)), atol=0.02)
    assert floor.camera_height_m == pytest.approx(height_m, abs=0.05)


def test_a_table_is_not_taken_for_the_floor_even_where_no_floor_shows():
    table = room.empty_room(0.3, 0.45)
    both = np.where(np.arange(room.SIZE[0]) < 450, table, room.empty_room(0.3, 1.2))
    assert find_floor(DepthMap(both, room.PINHOLE)).camera_height_m == pytest.approx(1.2, abs=0.05)
    floor = find_floor(DepthMap(table, room.PINHOLE))
    assert floor.below(0.2 * floor.up) == pytest.approx(1.2, abs=0.15)


def test_the_voxels_hold_the_room_and_the_cup_but_not_the_person():
    centres_m = surveyed(room.depth()).voxels.centres_m
    in_the_room_m = centres_m[(centres_m[:, 2] < 3.5) & (centres_m[:, 1] < 1.1)]
    assert len(centres_m) > 1000 and len(in_the_room_m)
    assert np.linalg.norm(in_the_room_m - room.CUP_M, axis=1).max() < 0.2


def test_voxel_features_are_height_and_distance_where_there_is_a_surface_and_zero_elsewhere():
    space = surveyed(room.depth())
    pose, wall_m = space.people["1"].pose, np.array([1.0, 0.2, room.WALL_M])
    on_wall, in_air, unknown = space.voxels.features(np.array([wall_m, (1, 0, 3), [np.nan] * 3]), pose)
    heights_m, distances_m = on_wall.reshape(2, -1)
    assert 8 <= np.count_nonzero(heights_m) <= 18 and not in_air.any() and not unknown.any()
    np.testing.assert_allclose(heights_m[heights_m > 0], 1.0, atol=0.12)
    np.testing.assert_allclose(distances_m[heights_m > 0], np.linalg.norm(wall_m - pose.eyes_m), atol=0.12)


def test_a_ray_ends_at_the_first_surface_and_nowhere_if_it_leaves_the_view():
    space = surveyed(room.depth())
    pose, targets_m = space.people["1"].pose, np.array([room.CUP_M, (1, 0, room.WALL_M)])
    for target_m in targets_m:
        np.testing.assert_allclose(
            cast(unit(target_m - pose.eyes_m)[None], pose, space.voxels).points_m[0], target_m, atol=0.15
        )
    assert np.isnan(cast(np.array([(0, 0, -1.0)]), pose, space.voxels).points_m).all()


@pytest.mark.parametrize("margin_px", [0, 6])
def test_an_objects_box_is_at_the_object_and_not_at_the_wall_around_it(margin_px):
    box = locate(CUP_XYXY + margin_px * np.array([-1, -1, 1, 1]), surveyed(room.depth()))
    np.testing.assert_allclose(box.centre_m, room.CUP_M, atol=0.04)
    np.testing.assert_allclose(box.size_m, 0.1, atol=0.06)


def test_a_box_behind_a_person_is_not_put_at_the_person():
    assert locate(np.array([250.0, 140, 390, 400]), surveyed(room.depth())).centre_m[2] > room.WALL_M - 0.1


def test_an_object_with_no_depth_has_no_box():
    depth_m, (x1, y1, x2, y2) = room.depth(), CUP_XYXY.astype(int)
    depth_m[y1:y2, x1:x2] = np.nan
    assert locate(CUP_XYXY, surveyed(depth_m)) is None


def test_at_four_times_the_resolution_the_skeleton_is_the_same():
    seen, depth_m = room.observation(), room.depth().repeat(4, axis=0).repeat(4, axis=1)
    people = replace(seen.people, xyxy=4 * seen.people.xyxy, keypoints=seen.people.keypoints * (4, 4, 1))
    large = DepthMap(depth_m, Intrinsics(*(4 * value for value in vars(room.PINHOLE).values())))
    assert joint_errors_m(Surveyor().step(replace(seen, people=people), large)).max() < 0.06
