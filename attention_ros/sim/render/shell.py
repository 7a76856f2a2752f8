"""The walls, ceiling and floor of a room, as a mesh like those of `furniture`."""

import cv2
import numpy as np
from numpy.random import Generator

from attention_ros.scene import Array
from attention_ros.sim.render.cache import Arrays


def shell(rng: Generator, size_m: Array) -> Arrays:
    paint = rng.uniform(0.68, 0.9) * np.array((1, 0.97, 0.9)) + rng.normal(0, 0.035, 3)
    quads = []
    for axis, far in ((0, 0), (0, 1), (1, 0), (1, 1), (2, 1), (2, 0)):
        corners = np.insert(np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)]), axis, far, axis=1) * size_m
        colour = paint if axis < 2 else np.ones(3)
        normal = np.eye(3)[axis] * (1 - 2 * far)
        quads.append(np.column_stack([corners, np.tile(normal, (4, 1)), corners[:, :2] / 1.6, np.tile(colour, (4, 1))]))
    faces = (4 * np.arange(6)[:, None, None] + np.array([(0, 1, 2), (0, 2, 3)])).reshape(-1, 3)
    floor = _flooring(rng)
    return {
        "vertices": np.concatenate(quads).astype("f4"),
        "faces": faces.astype("i4"),
        "ends": np.array([10, 12]),
        "textures": np.array([np.full_like(floor, 255), floor]),
    }


def _flooring(rng: Generator, side_px: int = 256) -> Array:
    """Planks or tiles."""
    planks = rng.random() < 0.65
    rows, columns = (16, 2) if planks else (4, 4)
    colour = np.array((0.72, 0.52, 0.33) if planks else (0.72, 0.7, 0.66)) * rng.uniform(0.6, 1.15)
    shade = np.kron(rng.normal(1, 0.05, (rows, columns)), np.ones((side_px // rows, side_px // columns)))
    shade[:: side_px // rows] *= 0.75
    shade[:, :: side_px // columns] *= 0.75
    if planks:
        shade = np.concatenate([np.roll(row, rng.integers(side_px), axis=1) for row in np.split(shade, rows)])
    shade += cv2.resize(rng.normal(0, 0.035, (side_px // 2, 8 if planks else 64)), (side_px, side_px))
    return (255 * (shade[..., None] * colour).clip(0, 1)).astype(np.uint8)
