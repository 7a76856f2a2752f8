"""Section 2.1: a skeleton aligned to the reference skeleton, and the eight directions taken from it."""

from dataclasses import dataclass

import numpy as np

from attention_ros.gaze.depth import DepthMap, unit
from attention_ros.gaze.face import face_direction
from attention_ros.gaze.floor import Floor
from attention_ros.gaze.skeleton import ELBOWS, HEAD, HIPS, NECK, PELVIS, SHOULDERS, TRUNK, WRISTS, Skeleton
from attention_ros.scene import Array

DIRECTIONS = (
    "face", "normal of the head and shoulders", "normal of the trunk", "neck to head",
    "head to left hand", "head to right hand", "left forearm", "right forearm",
)  # fmt: skip
_REFERENCE_M = np.array([(0, 0.17, 0.24), (0, -0.17, 0.24), (0, 0.11, -0.24), (0, -0.11, -0.24)])
_EYES_AHEAD_M = 0.06


@dataclass(frozen=True, eq=False)
class Pose:
    """One person at one moment. `axes` @ v turns a vector of the optical frame into the aligned one.

    `phi` (24,) is the attention feature: the unit DIRECTIONS, aligned.
    """

    skeleton: Skeleton
    eyes_m: Array
    axes: Array
    phi: Array
    camera_height_m: float

    @property
    def face(self) -> Array:
        """The face's direction in the optical frame."""
        return self.phi[:3] @ self.axes

    @property
    def palms_m(self) -> Array:
        """Those that are seen, (0 to 2, 3)."""
        return self.skeleton.palms_m[self.skeleton.seen[WRISTS]]

    def heights_m(self, points_m: Array) -> Array:
        return points_m @ self.axes[2] + self.camera_height_m


def describe(skeleton: Skeleton, keypoints: Array, floor: Floor, depth: DepthMap) -> Pose:
    """Only the rotation of the similarity transform is needed, since shift and scale leave directions as they are.

    It is kept about the vertical: how far down someone looks is a matter of the room, not of how they lean.
    """
    joints, level = skeleton.joints_m, floor.axes()
    chest = heading(joints[TRUNK] @ level.T) @ level
    face = face_direction(keypoints, joints[HEAD], chest, level, depth)
    ahead = chest + face
    ahead = unit(ahead - (ahead @ floor.up) * floor.up)
    axes = np.array([ahead, np.cross(floor.up, ahead), floor.up])
    eyes_m = joints[HEAD] + _EYES_AHEAD_M * face

    leftward, upward = joints[SHOULDERS][0] - joints[SHOULDERS][1], joints[[HEAD, NECK]] - joints[[NECK, PELVIS]]
    normals = np.cross([leftward, leftward + joints[HIPS][0] - joints[HIPS][1]], upward)
    directions = np.vstack([face, normals, upward[0], skeleton.palms_m - eyes_m, joints[WRISTS] - joints[ELBOWS]])
    return Pose(skeleton, eyes_m, axes, (unit(directions) @ axes.T).ravel(), floor.below(joints[HEAD]))


def heading(trunk_m: Array) -> Array:
    """Where the least-squares turn about z takes the reference trunk's front, for shoulders and hips (4, 3).

    Its length is the fitted scale, at most 1: a trunk whose sides are confused comes out small.
    """
    seen, reference = (points[:, 0] + 1j * points[:, 1] for points in (trunk_m - trunk_m.mean(axis=0), _REFERENCE_M))
    turn = np.vdot(reference, seen) / np.vdot(reference, reference)
    return np.array([turn.real, turn.imag, 0]) / max(abs(turn), 1)
