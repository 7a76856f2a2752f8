"""Vectors (..., 3), rotations (..., 3, 3) and rays, broadcast over any leading axes."""

import numpy as np
from numpy.typing import ArrayLike

from attention_ros.scene import Array

UP = np.array([0.0, 0.0, 1.0])


def vector(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Array:
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1).astype(float)


def dot(a: Array, b: Array) -> Array:
    """Keeps the last axis, so that the result scales a vector."""
    return np.einsum("...i,...i->...", a, b)[..., None]


def length(a: Array) -> Array:
    return np.sqrt(dot(a, a)[..., 0])


def unit(a: Array) -> Array:
    return a / np.maximum(length(a), 1e-9)[..., None]


def across(a: Array, axis: Array) -> Array:
    """The direction of the part of `a` that is square to the unit vector `axis`."""
    return unit(a - dot(a, axis) * axis)


def bearing(a: Array) -> Array:
    return np.arctan2(a[..., 1], a[..., 0])


def dip(a: Array) -> Array:
    """The angle below the horizon."""
    return np.arctan2(-a[..., 2], length(a[..., :2]))


def wrap(angle: ArrayLike) -> Array:
    return (np.asarray(angle) + np.pi) % (2 * np.pi) - np.pi


def rotation(yaw: ArrayLike, pitch: ArrayLike = 0.0, roll: ArrayLike = 0.0) -> Array:
    """Yaw turns left, then pitch tips the front down, then roll lifts the left side."""
    cy, sy, cp, sp, cr, sr = (f(angle) for angle in (yaw, pitch, roll) for f in (np.cos, np.sin))
    matrix = np.empty((*np.broadcast(cy, cp, cr).shape, 3, 3))
    rows = (
        (cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr),
        (sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr),
        (-sp, cp * sr, cp * cr),
    )
    for i, row in enumerate(rows):
        for j, value in enumerate(row):
            matrix[..., i, j] = value
    return matrix


def turn(axes: Array, a: ArrayLike) -> Array:
    """From the frame whose axes are the columns of `axes` to the world."""
    return np.einsum("...ij,...j->...i", axes, np.asarray(a))


def unturn(axes: Array, a: Array) -> Array:
    return np.einsum("...ji,...j->...i", axes, a)


def frame_along(x: Array, towards_y: Array) -> Array:
    x = unit(x)
    y = across(towards_y, x)
    return np.stack([x, y, np.cross(x, y)], axis=-1)


def affine(origin: Array, axes: Array) -> Array:
    matrix = np.zeros((*origin.shape[:-1], 4, 4))
    matrix[..., :3, :3], matrix[..., :3, 3], matrix[..., 3, 3] = axes, origin, 1
    return matrix


def slab(origin: Array, ray: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """The multiples of `ray` at which it enters and leaves an axis-aligned box. It misses where enter > leave."""
    enter, leave = np.array(-np.inf), np.array(np.inf)
    for axis in range(3):
        inverse = 1 / (ray[..., axis] + 1e-12)
        a, b = ((side[..., axis] - origin[..., axis]) * inverse for side in (low, high))
        enter, leave = np.maximum(enter, np.minimum(a, b)), np.minimum(leave, np.maximum(a, b))
    return enter, leave
