"""When the detector looks."""

import numpy as np

from attention_ros import geometry
from attention_ros.scene import People

_SLOWEST_NS = 500_000_000
_STAMP_JITTER_NS = 5_000_000
_FRAMES_ON_ONE_STAMP = 6
_AT_REST_TORSOS = 0.15


class Pace:
    """Attention does not turn to another thing while the hands stay where they are, so then every other look is saved.

    A hand that sets off is seen as soon as it would be at the full rate.
    """

    def __init__(self, rate_hz: float) -> None:
        self._period_ns = 1e9 / rate_hz
        self._looked_ns: int | None = None
        self._people = People.empty()
        self._repeats = 0

    def offer(self, stamp_ns: int, people: People) -> bool:
        """Whether to look at this frame. Call it once for each, since where stamps are frozen it counts them."""
        if self._looked_ns is None:
            return True
        self._repeats += stamp_ns == self._looked_ns
        age_ns = abs(stamp_ns - self._looked_ns) + _STAMP_JITTER_NS
        if self._repeats >= _FRAMES_ON_ONE_STAMP:
            return True
        return age_ns >= self._period_ns and (age_ns >= min(2 * self._period_ns, _SLOWEST_NS) or self._stirred(people))

    def looked(self, stamp_ns: int, people: People) -> None:
        self._looked_ns, self._people, self._repeats = stamp_ns, people, 0

    def _stirred(self, people: People) -> bool:
        if sorted(people.ids) != sorted(self._people.ids):
            return True
        before = self._people[[self._people.ids.index(name) for name in people.ids]]
        then, now = (geometry.hands(each.keypoints) for each in (before, people))
        hands_px = np.abs(now - then)[..., :2].max(axis=2) * (np.minimum(then, now)[..., 2] >= geometry.SEEN)
        body_px = np.abs(geometry.centres(people.xyxy - before.xyxy))
        travel_px = np.hstack([hands_px, body_px]).max(axis=1)
        return bool((travel_px > _AT_REST_TORSOS * geometry.body_scale(people.keypoints, people.xyxy)).any())
