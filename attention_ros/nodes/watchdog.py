"""Decides whether the attention node's inputs are alive enough for an answer to be true."""

import math

from attention_ros.clock import StreamClock
from attention_ros.scene import Observation


class DetectorWatch:
    """How long the detector has been silent, on the stream's own clock, which is what the detector paces itself by.

    So a slow simulation or a frozen stamp is not taken for a dead detector.
    """

    def __init__(self) -> None:
        self._clock = StreamClock()
        self._time_s = 0.0
        self._heard = False
        self._silence_s = math.inf

    def heard(self) -> None:
        self._heard = True

    def step(self, observation: Observation) -> None:
        time_s = self._clock.tick(observation.stamp_ns, (0, 0)).time_s
        self._silence_s = 0.0 if self._heard else self._silence_s + max(time_s - self._time_s, 0.0)
        self._time_s, self._heard = time_s, False

    def silent(self, timeout_s: float) -> bool:
        return self._silence_s > timeout_s
