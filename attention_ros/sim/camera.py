"""A pinhole camera over T frames."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from attention_ros.scene import Array, Intrinsics, View
from attention_ros.sim.item import Item, Trajectory
from attention_ros.sim.room import Room
from attention_ros.sim.sight import enter_blocks, to_walls
from attention_ros.sim.space import unit

SIZE = (640, 480)
CENTRE = (np.array(SIZE) - 1) / 2
NEAR_M = 0.1
TO_OPTICAL = np.array([(0, 0, 1), (-1, 0, 0), (0, -1, 0)])
"""Turns axes with x forward and z up into optical ones: x right, y down, z forward."""
_CORNERS = 2 * CENTRE * np.array([(0, 0), (0, 1), (1, 0), (1, 1)])


def bounds(pixels: Array, radii_px: Array | float, counted: Array) -> Array:
    """The box (T, 4) around those discs (T, P, 2) that count; zeros where none does."""
    low = np.where(counted[..., None], pixels - radii_px, np.inf).min(axis=1)
    high = np.where(counted[..., None], pixels + radii_px, -np.inf).max(axis=1)
    return np.where(counted.any(axis=1, keepdims=True), np.concatenate([low, high], axis=1), 0)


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

    def rays(self, pixels: Array) -> Array:
        """Through pixels (P, 2), in the world, as (T, P, 3)."""
        return np.insert((pixels - CENTRE) / self.focal_px, 2, 1, axis=1) @ self.axes.swapaxes(1, 2)

    def box(self, item: Item, path: Trajectory) -> Array:
        """The box (T, 4) around the part of the item that is in the picture; zeros where none is."""
        start, end = (self.optical(path.points(item.edges[:, tip])) for tip in range(2))
        enter, leave = np.zeros(start.shape[:2]), np.ones(start.shape[:2])
        for plane in self.frustum:
            a, b = start @ plane, end @ plane
            crossing = a / (a - b + 1e-12)
            enter = np.maximum(enter, np.where(a < 0, np.where(b < 0, 2, crossing), 0))
            leave = np.minimum(leave, np.where(b < 0, crossing, 1))
        ends = [self.pixels(start + share[..., None] * (end - start)) for share in (enter, leave)]
        # Something near may cover a corner of the picture with no edge of its own in sight there.
        covered = np.isfinite(enter_blocks(self.position, self.rays(_CORNERS), path, item.blocks))
        outline = np.concatenate([*ends, np.broadcast_to(_CORNERS, (*covered.shape, 2))], axis=1)
        return bounds(outline, 0, np.concatenate([enter <= leave, enter <= leave, covered], axis=1))

    def views(self, room: Room, count: int) -> list[View]:
        """Adds up the shift and scale that best fit the motion of the background from each frame to the next."""
        if self.still:
            return [View()] * count
        before = np.stack(np.meshgrid(*(np.linspace(0.1, 0.9, 4) * side for side in SIZE)), axis=-1).reshape(-1, 2)
        rays = self.rays(before)[:-1]
        origin = self.position[:-1, None]
        points = origin + rays * to_walls(room, origin, rays)[..., None]
        after = self.pixels(self.at(slice(1, None)).optical(points))
        spread = before - before.mean(axis=0)
        scales = (after * spread).sum(axis=(1, 2)) / (spread**2).sum()
        shifts = after.mean(axis=1) - scales[:, None] * before.mean(axis=0)
        scale = np.concatenate([[1], scales.cumprod()])
        shift = scale[:, None] * np.concatenate([[(0, 0)], (shifts / scale[1:, None]).cumsum(axis=0)])
        return [View(*row) for row in np.column_stack([shift.round(2), scale.round(5)]).tolist()]
