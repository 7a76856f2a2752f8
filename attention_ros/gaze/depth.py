"""A depth picture as a source of 3D points."""

import math

import numpy as np

from attention_ros.scene import Array, Intrinsics, View

RANGE_M = (0.1, 15.0)
_MOST_PIXELS = 320 * 240


def unit(vectors: Array) -> Array:
    return vectors / np.sqrt(np.einsum("...i,...i->...", vectors, vectors) + 1e-18)[..., None]


class DepthMap:
    """Reads about 320x240 of the pixels, so that the cost does not grow with the picture. Missing depth is NaN."""

    def __init__(self, depth_m: Array, intrinsics: Intrinsics) -> None:
        self._step = max(round(math.sqrt(depth_m.size / _MOST_PIXELS)), 1)
        self._depth_m = depth_m[:: self._step, :: self._step]
        self._focal_px = np.array([intrinsics.fx, intrinsics.fy])
        self._centre_px = np.array([intrinsics.cx, intrinsics.cy])
        self.size = depth_m.shape[::-1]
        self.focal_px = float(self._focal_px.mean())

    def rays(self, pixels: Array) -> Array:
        """The points (..., 3) at a depth of 1 m behind pixels (..., 2)."""
        rays = np.ones((*pixels.shape[:-1], 3))
        rays[..., :2] = (pixels - self._centre_px) / self._focal_px
        return rays

    def pixels(self, points_m: Array) -> Array:
        return points_m[..., :2] / np.maximum(points_m[..., 2:], 1e-3) * self._focal_px + self._centre_px

    def moved(self, points_m: Array, motion: View) -> Array:
        """Where still points are after the camera's own motion."""
        return self.rays(motion.move(self.pixels(points_m))) * points_m[..., 2:] / motion.scale

    def at(self, pixels: Array) -> Array:
        """The depth (...,) at pixels (..., 2); missing outside the picture."""
        cells = np.rint(pixels / self._step)
        kept = np.clip(cells, 0, np.array(self._depth_m.shape[::-1]) - 1).astype(int)
        inside = (kept[..., 0] == cells[..., 0]) & (kept[..., 1] == cells[..., 1])
        return np.where(inside, _in_range(self._depth_m[kept[..., 1], kept[..., 0]]), np.nan)

    def cloud(self, stride: int) -> Array:
        """The points (rows, columns, 3) behind every `stride`th of the pixels that are read."""
        depth_m = _in_range(self._depth_m[::stride, ::stride])
        x, y = (
            (np.arange(count) * stride * self._step - centre) / focal
            for count, centre, focal in zip(depth_m.shape[::-1], self._centre_px, self._focal_px, strict=True)
        )
        return np.dstack([x * depth_m, y[:, None] * depth_m, depth_m])


def _in_range(depth_m: Array) -> Array:
    return np.where((depth_m > RANGE_M[0]) & (depth_m < RANGE_M[1]), depth_m, np.nan)
