"""Random choices."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from attention_ros.scene import Array

T = TypeVar("T")


class DeadEndError(Exception):
    """These choices cannot be acted out, say for want of room. The caller draws again."""


def pick(rng: Generator, options: Sequence[T]) -> T:
    if not options:
        raise DeadEndError("nothing to choose from")
    return options[int(rng.integers(len(options)))]


def drift(rng: Generator, times_s: Array, width: int, hertz: float) -> Array:
    """Smooth noise (T, width) of unit variance around the given frequency."""
    speeds = 2 * np.pi * hertz * rng.uniform(0.4, 1.6, (width, 3))
    return np.sin(times_s[:, None, None] * speeds + rng.uniform(0, 2 * np.pi, (width, 3))).sum(axis=-1) / 1.5**0.5
