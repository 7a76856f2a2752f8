"""A value over time, built from overlapping smooth movements."""

import numpy as np
from numpy.typing import ArrayLike

from attention_ros.scene import Array
from attention_ros.sim.chance import DeadEndError

RATE_HZ = 30
_TIMES_S = np.arange(75 * RATE_HZ) / RATE_HZ


def ease(share: Array) -> Array:
    """The minimum-jerk profile of a human reach (Flash and Hogan, 1985)."""
    x = np.clip(share, 0, 1)
    return x**3 * (10 - 15 * x + 6 * x**2)


class Curve:
    """Movements are added in order of time; each takes over smoothly from whatever is still under way."""

    def __init__(self, start: ArrayLike) -> None:
        self._values = np.tile(np.asarray(start, dtype=float), (len(_TIMES_S), 1))

    @staticmethod
    def _span(start_s: float, duration_s: float) -> tuple[slice, Array]:
        if start_s + duration_s > _TIMES_S[-2]:
            raise DeadEndError("the episode is too long")
        span = slice(max(int(start_s * RATE_HZ) + 1, 0), max(int((start_s + duration_s) * RATE_HZ) + 1, 0))
        return span, ((_TIMES_S[span] - start_s) / duration_s)[:, None]

    def move(self, start_s: float, duration_s: float, to: ArrayLike, skew: float = 1.0) -> None:
        """A `skew` under 1 brings the peak of speed forward, as when a hand homes in on something."""
        span, share = self._span(start_s, duration_s)
        self._values[span] += ease(share.clip(0) ** skew) * (np.asarray(to) - self._values[span])
        self._values[span.stop :] = to

    def follow(self, times_s: Array, values: Array) -> None:
        span, _ = self._span(times_s[0], times_s[-1] - times_s[0])
        self._values[span] = np.stack([np.interp(_TIMES_S[span], times_s, column) for column in values.T], axis=1)
        self._values[span.stop :] = values[-1]

    def bump(self, start_s: float, duration_s: float, by: ArrayLike) -> None:
        """There and back."""
        span, share = self._span(start_s, duration_s)
        self._values[span] += np.sin(np.pi * share) ** 2 * np.asarray(by)

    def shake(self, start_s: float, duration_s: float, by: ArrayLike, hertz: float) -> None:
        """To and fro, with the axes out of step so that two of them make a circle."""
        span, share = self._span(start_s, duration_s)
        phase = 2 * np.pi * hertz * duration_s * share + np.arange(self._values.shape[1]) * np.pi / 2
        self._values[span] += ease(np.minimum(share, 1 - share) * duration_s / 0.35) * np.sin(phase) * np.asarray(by)

    def __call__(self, time_s: Array | float) -> Array:
        """The value (..., width) at the times (...)."""
        place = np.clip(np.asarray(time_s) * RATE_HZ, 0, len(_TIMES_S) - 2)
        before = place.astype(int)
        return self._values[before] + (place - before)[..., None] * (self._values[before + 1] - self._values[before])
