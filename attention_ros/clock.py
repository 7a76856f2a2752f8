"""Steady time from the stamps that cameras really give."""

from typing import NamedTuple

LONG_GAP_NS = 2_000_000_000
JUMP_BACK_NS = 500_000_000
_ASSUMED_STEP_NS = 33_333_333


class Tick(NamedTuple):
    time_s: float
    restarted: bool


class StreamClock:
    """Turns stamps into seconds that always rise, and says when the stream has started afresh.

    A frozen stamp counts as one frame at 30 Hz and a slightly late one as an instant, so that results keep
    coming. A jump back (a looped bag), a long gap or a new picture size is a restart: whoever keeps tracks
    or windows drops them.
    """

    def __init__(self) -> None:
        self._newest_ns: int | None = None
        self._size = (0, 0)
        self._elapsed_ns = 0

    def tick(self, stamp_ns: int, size: tuple[int, int]) -> Tick:
        step_ns = LONG_GAP_NS + 1 if self._newest_ns is None else stamp_ns - self._newest_ns
        restarted = size != self._size or not -JUMP_BACK_NS <= step_ns <= LONG_GAP_NS
        if restarted:
            self._elapsed_ns = 0
        else:
            self._elapsed_ns += max(step_ns, 1_000_000) if step_ns else _ASSUMED_STEP_NS
        if restarted or step_ns > 0:
            self._newest_ns = stamp_ns
        self._size = size
        return Tick(self._elapsed_ns / 1e9, restarted)
