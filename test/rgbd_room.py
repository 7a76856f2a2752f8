"""A small room with a person of known shape in it, as an RGB-D camera would see it."""

import cv2
import numpy as np

from attention_ros import geometry
from attention_ros.scene import KEYPOINTS, Frame, Intrinsics, Objects, Observation, People

SIZE, PINHOLE = (640, 480), Intrinsics(500.0, 500.0, 319.5, 239.5)
CAMERA_HEIGHT_M, WALL_M = 1.2, 4.0
STEP_NS = 100_000_000

# Facing the camera, with the right arm out to the side. Each joint has the radius of the flesh around it.
JOINTS = {
    "nose": (0, -0.42, 2.39, 0), "left_eye": (0.033, -0.45, 2.41, 0), "right_eye": (-0.033, -0.45, 2.41, 0),
    "left_ear": (0.078, -0.42, 2.5, 0), "right_ear": (-0.078, -0.42, 2.5, 0),
    "left_shoulder": (0.17, -0.22, 2.5, 0.05), "right_shoulder": (-0.17, -0.22, 2.5, 0.05),
    "left_elbow": (0.25, 0.05, 2.5, 0.04), "right_elbow": (-0.35, -0.02, 2.42, 0.04),
    "left_wrist": (0.27, 0.29, 2.48, 0.03), "right_wrist": (-0.53, 0.0, 2.26, 0.03),
    "left_hip": (0.1, 0.27, 2.5, 0.08), "right_hip": (-0.1, 0.27, 2.5, 0.08),
    "left_knee": (0.1, 0.68, 2.5, 0.05), "right_knee": (-0.1, 0.68, 2.5, 0.05),
    "left_ankle": (0.1, 1.08, 2.5, 0.04), "right_ankle": (-0.1, 1.08, 2.5, 0.04),
}  # fmt: skip
JOINTS_M = {name: np.array(joint[:3]) for name, joint in JOINTS.items()}
CUP_M = np.array([-0.64, 0.0, 2.2])
_LIMBS = (("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle"))


def pixel(point_m):
    return point_m[..., :2] / point_m[..., 2:] * PINHOLE.fx + (PINHOLE.cx, PINHOLE.cy)


def paint(depth_m, centre_m, radius_m):
    """A disc that faces the camera, `radius_m` in front of its centre."""
    disc = np.zeros(depth_m.shape, np.uint8)
    cv2.circle(disc, pixel(centre_m).round().astype(int).tolist(), round(radius_m / centre_m[2] * PINHOLE.fx), 1, -1)
    depth_m[disc > 0] = np.fmin(depth_m[disc > 0], centre_m[2] - radius_m)


def empty_room(pitch_rad=0.0, height_m=CAMERA_HEIGHT_M):
    down = (np.arange(SIZE[1]) - PINHOLE.cy) / PINHOLE.fy
    falling, ahead = down * np.cos(pitch_rad) + np.sin(pitch_rad), np.cos(pitch_rad) - down * np.sin(pitch_rad)
    depth_m = np.minimum(height_m / np.maximum(falling, 1e-6), WALL_M / ahead)
    return np.tile(depth_m[:, None], (1, SIZE[0])).astype(np.float32)


def _with_person():
    depth_m = empty_room()
    bones = [((0, -0.42, 2.5, 0.09),) * 2, ((0, -0.2, 2.5, 0.1), (0, 0.25, 2.5, 0.11))]
    for side in ("left", "right"):
        bones += [(JOINTS[f"{side}_{a}"], JOINTS[f"{side}_{b}"]) for a, b in (*_LIMBS, ("shoulder", "hip"))]
    for start, end in bones:
        for *centre_m, radius_m in np.linspace(start, end, 14):
            paint(depth_m, np.array(centre_m), radius_m)
    return depth_m


_PERSON_DEPTH_M = _with_person()


def depth(cup_m=CUP_M):
    """A cup further along the same line of sight is larger, so that the picture stays the same."""
    depth_m = _PERSON_DEPTH_M.copy()
    if cup_m is not None:
        paint(depth_m, cup_m, 0.05 * cup_m[2] / CUP_M[2])
    return depth_m


def observation(index=0, step_ns=STEP_NS):
    keypoints = np.array([(*pixel(JOINTS_M[name]), 0.9) for name in KEYPOINTS])
    person_xyxy = np.concatenate([keypoints[:, :2].min(axis=0) - 20, keypoints[:, :2].max(axis=0) + 20])
    cup_xyxy = geometry.boxes_around(pixel(CUP_M), 0.05 / CUP_M[2] * PINHOLE.fx)
    people = People(("1",), person_xyxy[None], np.ones(1), keypoints[None])
    return Observation(index, (1 + index) * step_ns, SIZE, people, Objects(("",), ("cup",), cup_xyxy[None], np.ones(1)))


def frame(index=0, depth_m=None, step_ns=STEP_NS):
    bgr = np.zeros((SIZE[1], SIZE[0], 3), np.uint8)
    return Frame(index, (1 + index) * step_ns, bgr, "optical", depth() if depth_m is None else depth_m, PINHOLE)
