"""A pinhole camera over T frames."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from attention_ros.scene import Array, Intrinsics, View
from attention_ros.sim.room import Room
from attention_ros.sim.sight import to_walls
from attention_ros.sim.space import unit

SIZE = (640, 480)
CENTRE = (np.array(SIZE) - 1) / 2
NEAR_M = 0.1
TO_OPTICAL = np.array([(0, 0, 1), (-1, 0, 0), (0, -1, 0)])
"""Turns axes with x forward and z up into optical ones: x right, y down, z forward."""


@dataclass(frozen=True, eq=False)
class Camera:
    """`position` (T, 3) and optical `axes` (T, 3, 3) in the world; T is 1 for a still camera."""

    position: Array
    axes: Array
    focal_px: float

    @property
    def still(self) -> bool:
        return len(self.position) == 1

    @property
    def intrinsics(self) -> Intrinsics:
        return Intrinsics(self.focal_px, self.focal_px, *CENTRE.tolist())

    @property
    def frustum(self) -> Array:
        """The inward normals (4, 3) of the picture's sides, in the optical frame."""
        x, y = CENTRE / self.focal_px
        return unit(np.array([(1, 0, x), (-1, 0, x), (0, 1, y), (0, -1, y)]))

    def at(self, frames: Array | slice) -> Camera:
        return self if self.still else Camera(self.position[frames], self.axes[frames], self.focal_px)

    def optical(self, points: Array) -> Array:
        """World points (T, P, 3) in the optical frame."""
        return (points - self.position[:, None]) @ self.axes

    def pixels(self, optical: Array) -> Array:
        return optical[..., :2] / np.maximum(optical[..., 2:], NEAR_M) * self.focal_px + CENTRE

    def frames(self, optical: Array, margin_px: Array | float = 0.0) -> Array:
        """Whether each point falls in the picture."""
        off = np.abs(self.pixels(optical) - CENTRE) - CENTRE
        return (optical[..., 2] > NEAR_M) & (np.maximum(off[..., 0], off[..., 1]) <= margin_px)

    def box(self, segments: Array) -> Array:
        """The box (T, 4) around what is in the picture of optical line segments (T, E, 2, 3); zeros for nothing."""
        start, end = segments[:, :, 0], segments[:, :, 1]
        enter, leave = np.zeros(start.shape[:2]), np.ones(start.shape[:2])
        for plane in self.frustum:
            a, b = start @ plane, end @ plane
            crossing = a / (a - b + 1e-12)
            enter = np.maximum(enter, np.where(a < 0, np.where(b < 0, 2, crossing), 0))
            leave = np.minimum(leave, np.where(b < 0, crossing, 1))
        inside = (enter <= leave)[..., None]
        first, last = (self.pixels(start + share[..., None] * (end - start)) for share in (enter, leave))
        low = np.where(inside, np.minimum(first, last), np.inf).min(axis=1)
        high = np.where(inside, np.maximum(first, last), -np.inf).max(axis=1)
        return np.where(inside.any(axis=1), np.concatenate([low, high], axis=1), 0)

    def views(self, room: Room, count: int) -> list[View]:
        """Adds up the shift and scale that best fit the motion of the background from each frame to the next."""
        if self.still:
            return [View()] * count
        before = np.stack(np.meshgrid(*(np.linspace(0.1, 0.9, 4) * side for side in SIZE)), axis=-1).reshape(-1, 2)
        rays = np.insert((before - CENTRE) / self.focal_px, 2, 1, axis=1) @ self.axes[:-1].swapaxes(1, 2)
        origin = self.position[:-1, None]
        points = origin + rays * to_walls(room, origin, rays)[..., None]
        after = self.pixels(self.at(slice(1, None)).optical(points))
        spread = before - before.mean(axis=0)
        scales = (after * spread).sum(axis=(1, 2)) / (spread**2).sum()
        shifts = after.mean(axis=1) - scales[:, None] * before.mean(axis=0)
        scale = np.concatenate([[1], scales.cumprod()])
        shift = scale[:, None] * np.concatenate([[(0, 0)], (shifts / scale[1:, None]).cumsum(axis=0)])
        return [View(*row) for row in np.column_stack([shift.round(2), scale.round(5)]).tolist()]
