"""Section 4: the candidate directions of one frame, and the voxels in which they end."""

from typing import NamedTuple

import numpy as np

from attention_ros.gaze.depth import unit
from attention_ros.gaze.features import Pose
from attention_ros.gaze.voxels import VOXEL_M, Voxels
from attention_ros.scene import Array

COUNT = 80
_WIDEST_RAD = 0.95
_NEAREST_M = 0.15

# A sunflower's seeds, closer together in the middle. Each ray is as wide as the gap to its neighbours.
_OFF_RAD, _AROUND_RAD = _WIDEST_RAD * (np.arange(COUNT) / COUNT) ** 0.6, np.arange(COUNT) * np.pi * (3 - np.sqrt(5))
_FAN = np.column_stack(
    [np.cos(_OFF_RAD), np.sin(_OFF_RAD) * np.cos(_AROUND_RAD), np.sin(_OFF_RAD) * np.sin(_AROUND_RAD)]
)
_RAY_RAD = 0.06


class Candidates(NamedTuple):
    """Unit `directions` (M, 3) from the eyes, and `points_m` (M, 3): NaN for one that meets nothing in view."""

    directions: Array
    points_m: Array


def fan_out(seed: Array, pose: Pose, voxels: Voxels) -> Candidates:
    """The paper takes a cube around the seed voxel. A cone around the seed direction also works without a voxel.

    It holds the cup in the hand as well as the wall two metres behind it, which no small cube does.
    """
    left = unit(np.cross(pose.axes[2], seed) + 1e-6 * pose.axes[1])
    return cast(_FAN @ np.array([seed, left, np.cross(seed, left)]), pose, voxels)


def cast(rays: Array, pose: Pose, voxels: Voxels) -> Candidates:
    """Ends each ray (M, 3) in the first voxel that it meets, and bends it to pass through that voxel's centre.

    A palm counts as a voxel, since a hand and a small thing in it often have no depth of their own.
    """
    centres_m = np.vstack([voxels.centres_m, pose.palms_m])
    offsets_m = centres_m - pose.eyes_m
    ranges_m = np.sqrt(np.einsum("ij,ij->i", offsets_m, offsets_m))
    ahead = np.flatnonzero((offsets_m @ rays[0] > 0.3 * ranges_m) & (ranges_m > _NEAREST_M))
    if not len(ahead):
        return Candidates(rays, np.full(rays.shape, np.nan))
    ranges_m = ranges_m[ahead].astype(np.float32)
    directions = offsets_m[ahead] / ranges_m[:, None]
    widths_rad = np.maximum(0.7 * VOXEL_M / ranges_m, _RAY_RAD)
    misses = (1 - rays.astype(np.float32) @ directions.T.astype(np.float32)) / (widths_rad**2 / 2)
    # Among the voxels of the first surface, the one nearest the ray wins.
    first = np.where(misses < 1, ranges_m * (1 + 0.25 * misses), np.inf).argmin(axis=1)
    met = (misses[np.arange(len(rays)), first] < 1)[:, None]
    return Candidates(np.where(met, directions[first], rays), np.where(met, centres_m[ahead[first]], np.nan))
