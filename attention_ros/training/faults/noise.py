"""Random drift, for scores, boxes and keypoints."""

import numpy as np
from scipy.signal import lfilter

from attention_ros import geometry
from attention_ros.scene import Array


def wander(rng: np.random.Generator, shape: tuple[int, ...], memory: float) -> Array:
    """Unit noise that keeps `memory` of itself from one step (axis 0) to the next."""
    start = memory * rng.normal(size=(1, *shape[1:]))
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=shape), axis=0, zi=start)[0]


def distorted(xyxy: Array, noise: Array) -> Array:
    size = geometry.sizes(xyxy)
    return geometry.boxes_around(geometry.centres(xyxy) + noise[..., :2] * size / 2, size * np.exp(noise[..., 2:]) / 2)
