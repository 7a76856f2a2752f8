"""How long a recording has played, whatever its stamps do."""

from attention_ros.clock import StreamClock
from attention_ros.scene import Observation

_RESTART_S = 1 / 30


class Playtime:
    """Seconds from the first frame, always rising. A jump or a long gap in the stamps takes one frame's time."""

    def __init__(self) -> None:
        self._clock = StreamClock()
        self._start_s, self._now_s = 0.0, -_RESTART_S

    def at(self, observation: Observation) -> float:
        tick = self._clock.tick(observation.stamp_ns, observation.size)
        if tick.restarted:
            self._start_s = self._now_s + _RESTART_S
        self._now_s = self._start_s + tick.time_s
        return self._now_s
