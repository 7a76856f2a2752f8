"""Which way is up, and where the floor is."""

from typing import NamedTuple

import numpy as np

from attention_ros.gaze.depth import DepthMap, unit
from attention_ros.scene import Array

_PITCHES, _ROLLS = np.meshgrid(np.radians(np.arange(-25, 66, 5)), np.radians(np.arange(-15, 16, 7.5)))
_UPS = unit(np.stack([np.tan(_ROLLS), -np.cos(_PITCHES), -np.sin(_PITCHES)], axis=-1).reshape(-1, 3))
_USUAL_UP = unit(np.array([0, -1, -0.25]))
_LEAST_POINTS = 25
_HEAD_HEIGHTS_M, _USUAL_HEAD_HEIGHT_M = (0.95, 2.1), 1.45


class Floor(NamedTuple):
    """`camera_height_m` is None where no level surface can be the floor."""

    up: Array
    camera_height_m: float | None

    def below(self, head_m: Array) -> float:
        """The camera's height above this person's floor. It is a guess if the surface found is, say, a table."""
        over_camera_m = float(head_m @ self.up)
        found_m = self.camera_height_m
        if found_m is not None and _HEAD_HEIGHTS_M[0] <= found_m + over_camera_m <= _HEAD_HEIGHTS_M[1]:
            return found_m
        return _USUAL_HEAD_HEIGHT_M - over_camera_m

    def axes(self) -> Array:
        """Rows: level and away from the camera, to the left of that, and up."""
        ahead = unit(np.array([0, 0, 1]) - self.up[2] * self.up)
        return np.array([ahead, np.cross(self.up, ahead), self.up])


def find_floor(depth: DepthMap) -> Floor:
    """Up is the direction that most surfaces either face or lie along, so walls help where little floor shows.

    The floor is the lowest surface that faces up and has next to nothing under it.
    """
    cloud = depth.cloud(6)
    across, down = cloud[2:-2, 4:] - cloud[2:-2, :-4], cloud[4:, 2:-2] - cloud[:-4, 2:-2]
    normals, points = unit(np.cross(down, across)).reshape(-1, 3), cloud[2:-2, 2:-2].reshape(-1, 3)
    known = np.isfinite(normals[:, 0] + points[:, 0])
    normals, points = normals[known], points[known]

    cosines = normals[::3] @ _UPS.T
    support = (cosines > 0.98).sum(axis=0) + 0.5 * (np.abs(cosines) < 0.1).sum(axis=0)
    up = _UPS[(support + (1 + 0.1 * len(cosines)) * (_UPS @ _USUAL_UP)).argmax()]
    for _ in range(3):
        level, upright = normals[normals @ up > 0.96], normals[np.abs(normals @ up) < 0.2]
        best = np.linalg.eigh(level.T @ level - upright.T @ upright + _LEAST_POINTS * np.outer(up, up))[1][:, -1]
        up = best * np.sign(best @ up)

    heights_m = points @ up
    level_m = np.sort(heights_m[normals @ up > 0.94])
    layers = np.flatnonzero(level_m[_LEAST_POINTS:] - level_m[:-_LEAST_POINTS] < 0.06)
    if not len(layers):
        return Floor(up, None)
    floor_m = float(np.median(level_m[level_m < level_m[layers[0]] + 0.15]))
    return Floor(up, -floor_m if (heights_m < floor_m - 0.25).mean() < 0.02 else None)
