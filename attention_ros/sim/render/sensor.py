"""The faults of a structured-light RGB-D camera."""

import cv2
import numpy as np

from attention_ros.scene import Array

_FOCAL_BASELINE = 43.0
"""Pixels times metres, as in the first Kinect."""
_DISPARITY_NOISE_PX, _DISPARITY_STEP_PX = 0.07, 1 / 8
_RANGE_M = (0.35, 8.0)


class Sensor:
    """Depth error grows with the square of the distance, and there are holes along edges and in scattered patches."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        rng = np.random.default_rng(seed)
        self._gains = (*(rng.uniform(0.85, 1.1) * rng.normal(1, 0.02, 3)).tolist(), 0.0)

    def capture(self, frame: int, bgr: Array, depth_m: Array) -> tuple[Array, Array]:
        rng, (height, width) = np.random.default_rng([self._seed, frame]), depth_m.shape

        def noise(grain_px: int) -> Array:
            return cv2.resize(rng.standard_normal((height // grain_px, width // grain_px), "f4"), (width, height))

        disparity = _FOCAL_BASELINE / depth_m
        patchy = noise(8)
        edges = cv2.morphologyEx(disparity, cv2.MORPH_GRADIENT, np.ones((3, 3))) > 0.06 * disparity
        holes = (edges & (patchy > -0.3)) | (patchy > 2.2) | (depth_m < _RANGE_M[0]) | (depth_m > _RANGE_M[1])
        disparity = (
            np.rint((disparity + 1.5 * _DISPARITY_NOISE_PX * noise(10)) / _DISPARITY_STEP_PX) * _DISPARITY_STEP_PX
        )
        measured_m = _FOCAL_BASELINE / disparity
        measured_m[holes] = np.nan

        soft = cv2.multiply(cv2.GaussianBlur(bgr, (3, 3), 0.65), np.array(self._gains))
        grain = cv2.cvtColor(1.5 * noise(2), cv2.COLOR_GRAY2BGR)
        return cv2.add(soft, grain, dtype=cv2.CV_8U), measured_m
