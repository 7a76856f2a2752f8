"""Which way a head points. Depth is too coarse for a face, so a rigid one is fitted to the five keypoints."""

import numpy as np

from attention_ros import geometry
from attention_ros.gaze.depth import DepthMap, unit
from attention_ros.scene import Array

# Nose, eyes and ears, with x ahead, y left and z up; and the side from which each is best seen.
_FACE_M = np.array([(0.11, 0, -0.002), (0.088, 0.033, 0.031), (0.088, -0.033, 0.031), (0, 0.078, 0), (0, -0.078, 0)])
_NORMALS = unit(np.array([(1, 0, 0), (1, 0.5, 0), (1, -0.5, 0), (0.15, 1, 0), (0.15, -1, 0)]))
_KEYPOINT_ERROR_M = 0.014

_YAW, _DIP = (
    grid.ravel() for grid in np.meshgrid(np.radians(np.arange(0, 360, 10)), np.radians(np.arange(-30, 61, 15)))
)
_AHEAD = np.column_stack([np.cos(_YAW) * np.cos(_DIP), np.sin(_YAW) * np.cos(_DIP), -np.sin(_DIP)])
_LEFT = np.column_stack([-np.sin(_YAW), np.cos(_YAW), 0 * _YAW])
_POSES = np.stack([_AHEAD, _LEFT, np.cross(_AHEAD, _LEFT)], axis=1)
_POSED_M, _POSED_NORMALS = _FACE_M @ _POSES, _NORMALS @ _POSES


def face_direction(keypoints: Array, head_m: Array, chest: Array, level_axes: Array, depth: DepthMap) -> Array:
    """The mean of upright poses, each weighted by how well it explains where the keypoints are and which are seen.

    `chest` is the way the trunk faces, shorter where that is unsure. It settles what the face leaves open.
    """
    face = keypoints[geometry.FACE]
    confidence, sight = face[:, 2], unit(head_m)
    right = unit(np.array([sight[2], 0, -sight[0]]))
    picture = np.column_stack([right, np.cross(sight, right)])
    weights = np.where(confidence > 0, 0.15 + 0.85 * confidence, 1e-6)
    misfit_m = _POSED_M @ (level_axes @ picture) - (unit(depth.rays(face[:, :2])) @ picture) * np.linalg.norm(head_m)
    misfit_m -= (weights @ misfit_m)[:, None] / weights.sum()
    costs = (misfit_m**2).sum(axis=2) @ weights / (2 * _KEYPOINT_ERROR_M**2)
    showing = np.clip(0.75 - 1.1 * (_POSED_NORMALS @ (level_axes @ sight)), 0, 1)
    costs += 2.5 * ((showing - confidence) ** 2).sum(axis=1) - 2 * _AHEAD @ (level_axes @ chest)
    return unit(np.exp(costs.min() - costs) @ _AHEAD @ level_axes)
