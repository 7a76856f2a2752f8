"""Section 2.2: the scene as voxels, and the height and distance features around one."""

from collections.abc import Iterable

import numpy as np

from attention_ros.gaze.depth import DepthMap
from attention_ros.gaze.features import Pose
from attention_ros.gaze.skeleton import Skeleton
from attention_ros.scene import Array

VOXEL_M = 0.08
_STRIDES = np.array([1 << 40, 1 << 20, 1])
_CUBE = np.stack(np.meshgrid(*[(-1, 0, 1)] * 3, indexing="ij"), axis=-1).reshape(-1, 3)
FEATURES = 2 * len(_CUBE)


def _keys(points_m: Array) -> Array:
    return np.floor(points_m / VOXEL_M).astype(np.int64) @ _STRIDES


class Voxels:
    """The cubes that hold a surface other than a person. `centres_m` (V, 3) is the mean of the points in each."""

    def __init__(self, depth: DepthMap, people: Iterable[Skeleton]) -> None:
        points = depth.cloud(3).reshape(-1, 3)
        points = points[np.isfinite(points[:, 2])]
        keys, members, counts = np.unique(_keys(points), return_inverse=True, return_counts=True)
        centres_m = np.column_stack([np.bincount(members, axis) for axis in points.T]) / counts[:, None]
        for skeleton in people:
            kept = ~skeleton.covers(centres_m)
            keys, centres_m = keys[kept], centres_m[kept]
        self._keys, self.centres_m = keys, centres_m

    def features(self, points_m: Array, pose: Pose) -> Array:
        """(N, FEATURES): each voxel of the cube around a point gives its height, then its distance to the head.

        An empty voxel gives zeros, as does all of the cube around a NaN point. The cube turns with the person.
        """
        features = np.zeros((len(points_m), 2, len(_CUBE)))
        known = np.isfinite(points_m[:, 0])
        if len(self._keys):
            cubes_m = points_m[known, None] + VOXEL_M * _CUBE @ pose.axes
            keys = _keys(cubes_m)
            filled = self._keys.take(np.searchsorted(self._keys, keys), mode="clip") == keys
            features[known, 0] = filled * pose.heights_m(cubes_m)
            features[known, 1] = filled * np.linalg.norm(cubes_m - pose.eyes_m, axis=-1)
        return features.reshape(len(points_m), FEATURES)
