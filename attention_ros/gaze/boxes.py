"""Where in the room the thing in a 2D box is."""

import numpy as np

from attention_ros import geometry
from attention_ros.gaze.sighting import Space
from attention_ros.scene import Array, Box3D

_GRID = np.stack(np.meshgrid(*[np.linspace(-0.42, 0.42, 11)] * 2), axis=-1).reshape(-1, 2)
_WEIGHTS = np.exp(-(_GRID**2).sum(axis=1) / (2 * 0.25**2))
_WEIGHTS /= _WEIGHTS.sum()
_LEAST_SHARE = 0.2


def sample(xyxy: Array, space: Space) -> tuple[Array, Array]:
    """Points (N, 3) in the box that are not on a person, and the share of the box (N,) that each stands for.

    The middle counts for more, as the corners are mostly background.
    """
    pixels = geometry.centres(xyxy) + _GRID * geometry.sizes(xyxy)
    points_m = space.depth.rays(pixels) * space.depth.at(pixels)[:, None]
    kept = np.isfinite(points_m[:, 2])
    for person in space.people.values():
        kept &= ~person.pose.skeleton.covers(points_m)
    return points_m[kept], _WEIGHTS[kept]


def locate(xyxy: Array, space: Space) -> Box3D | None:
    """The nearest layer of depths that fills a fair part of the box; None where no layer does.

    The back of a thing is not seen, so it is taken to be at least as deep as its shorter side.
    """
    points_m, shares = sample(xyxy, space)
    depths_m = points_m[:, 2]
    corners = space.depth.rays(xyxy.reshape(2, 2))
    extent = (corners[1] - corners[0])[:2]
    reach_m = np.clip(0.4 * extent.min() * depths_m, 0.05, 0.4) + 0.01 * depths_m
    layers = np.abs(depths_m - depths_m[:, None]) <= reach_m[:, None]
    support = layers @ shares
    fair = np.flatnonzero(support >= max(0.6 * support.max(initial=0), _LEAST_SHARE))
    if not len(fair):
        return None
    nearest = layers[fair[depths_m[fair].argmin()]]
    near_m, middle_m, far_m = np.percentile(depths_m[layers[(support * nearest).argmax()]], (10, 50, 90))
    size_m = np.append(extent * middle_m, max(far_m - near_m, extent.min() * middle_m))
    return Box3D(corners.mean(axis=0) * (near_m + size_m[2] / 2), size_m)
