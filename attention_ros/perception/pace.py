"""When the detector looks, and at whose hands."""

import math
from typing import NamedTuple

import numpy as np

from attention_ros import geometry
from attention_ros.scene import Array, People

_SLOWEST_NS = 500_000_000
_STAMP_JITTER_NS = 5_000_000
_FRAMES_ON_ONE_STAMP = 6
_AT_REST_TORSOS = 0.15
_MOST_AT_ONCE = 2


class _Turn(NamedTuple):
    """A person's newest close look."""

    look: int
    number: int  # among their own
    stamp_ns: int
    places: Array


class Pace:
    """Attention does not turn to another thing while the hands stay where they are, so then every other look is saved.

    A hand that sets off is seen as soon as it would be at the full rate. Many people take turns.
    """

    def __init__(self, rate_hz: float) -> None:
        self._period_ns = 1e9 / rate_hz
        self._at_rest_ns = min(2 * self._period_ns, _SLOWEST_NS)
        self._looked_ns: int | None = None
        self._turns: dict[str, _Turn] = {}
        self._looks = self._repeats = 0

    def offer(self, stamp_ns: int, people: People) -> bool:
        """Whether to look at this frame. Call it once for each, since where stamps are frozen it counts them."""
        if self._looked_ns is None:
            return True
        self._repeats += stamp_ns == self._looked_ns
        if self._repeats >= _FRAMES_ON_ONE_STAMP:
            return True
        age_ns = _apart_ns(stamp_ns, self._looked_ns)
        return age_ns >= self._period_ns and (age_ns >= self._at_rest_ns or bool(self._due(stamp_ns, people)))

    def look(self, stamp_ns: int, people: People) -> People:
        """Notes a look at this frame, and gives the people whose turn it is."""
        chosen = people[self._due(stamp_ns, people)[:_MOST_AT_ONCE]]
        self._looked_ns, self._looks, self._repeats = stamp_ns, self._looks + 1, 0
        self._turns = {name: turn for name, turn in self._turns.items() if name in people.ids}
        for name, places in zip(chosen.ids, _places(chosen), strict=True):
            self._turns[name] = _Turn(self._looks, self.turns_of(name) + 1, stamp_ns, places)
        return chosen

    def turns_of(self, person_id: str) -> int:
        return self._turns[person_id].number if person_id in self._turns else 0

    def _due(self, stamp_ns: int, people: People) -> list[int]:
        """The rows of those who have stirred or waited long, the longest wait first."""
        waiting = {}
        torsos_px = geometry.body_scale(people.keypoints, people.xyxy)
        for row, (name, places) in enumerate(zip(people.ids, _places(people), strict=True)):
            if (turn := self._turns.get(name)) is None:
                waiting[row] = -math.inf
                continue
            seen = np.minimum(places, turn.places)[:, 2:] >= geometry.SEEN
            stirred = (np.abs(places - turn.places)[:, :2] * seen).max() > _AT_REST_TORSOS * torsos_px[row]
            if stirred or stamp_ns == turn.stamp_ns or _apart_ns(stamp_ns, turn.stamp_ns) >= self._at_rest_ns:
                waiting[row] = turn.look
        return sorted(waiting, key=waiting.__getitem__)


def _apart_ns(one_ns: int, other_ns: int) -> int:
    return abs(one_ns - other_ns) + _STAMP_JITTER_NS


def _places(people: People) -> Array:
    """Each person's two palms and centre as x, y, confidence: (P, 3, 3)."""
    centres = np.column_stack([geometry.centres(people.xyxy), np.ones(len(people))])
    return np.concatenate([geometry.hands(people.keypoints), centres[:, None]], axis=1)
