"""Pairs messages by their stamps in bounded memory, the same way for a bag and for live topics."""

from collections import deque
from typing import Any, Generic, NamedTuple, TypeVar

from attention_ros.messages.read import stamp_of

SAME_MOMENT_NS = 20_000_000
"""Unsynchronised streams at 30 Hz are at most 17 ms apart; the neighbouring frame is 33 ms away."""

_Item = TypeVar("_Item")


class StampBuffer(Generic[_Item]):
    """The last `capacity` items, to be looked up by stamp."""

    def __init__(self, capacity: int) -> None:
        self._items: deque[tuple[int, _Item]] = deque(maxlen=capacity)

    def add(self, stamp_ns: int, item: _Item) -> None:
        self._items.append((stamp_ns, item))

    def stamps(self) -> list[int]:
        """In order of arrival."""
        return [stamp_ns for stamp_ns, _ in self._items]

    def take(self, stamp_ns: int, tolerance_ns: int = 0) -> _Item | None:
        """The nearest item within the tolerance. An exact match is used up, so that repeated stamps pair in order."""
        distance, position = min(((abs(at - stamp_ns), i) for i, at in enumerate(self.stamps())), default=(-1, 0))
        if not 0 <= distance <= tolerance_ns:
            return None
        item = self._items[position][1]
        if distance == 0:
            del self._items[position]
        return item


class Paired(NamedTuple):
    """The last three arguments of `encodings.frame_from`."""

    colour: Any
    depth: Any
    info: Any


class CameraPairing:
    """Gives every colour message back once and in order, with the depth of its moment and the latest camera info.

    Each `add_*` returns the colour messages that are now ready. One waits for its partners, where `depth` and `info`
    say that there are such streams, until colour has moved on by `max_wait_s` or `capacity` messages are waiting.
    """

    def __init__(self, depth: bool, info: bool, max_wait_s: float = 0.2, capacity: int = 8) -> None:
        self._expects_depth, self._expects_info = depth, info
        self._max_wait_ns, self._capacity = round(max_wait_s * 1e9), capacity
        self._waiting: deque[Any] = deque()
        self._depths: StampBuffer[Any] = StampBuffer(capacity)
        self._info: Any = None

    def add_colour(self, message: Any) -> list[Paired]:
        self._waiting.append(message)
        return self._release()

    def add_depth(self, message: Any) -> list[Paired]:
        self._depths.add(stamp_of(message), message)
        return self._release()

    def add_info(self, message: Any) -> list[Paired]:
        self._info = message
        return self._release()

    def flush(self) -> list[Paired]:
        """Gives up waiting, at the end of a stream."""
        return [self._pair_oldest() for _ in range(len(self._waiting))]

    def _release(self) -> list[Paired]:
        ready = []
        while self._waiting and self._oldest_is_ready():
            ready.append(self._pair_oldest())
        return ready

    def _oldest_is_ready(self) -> bool:
        stamp_ns = stamp_of(self._waiting[0])
        if len(self._waiting) >= self._capacity or abs(stamp_of(self._waiting[-1]) - stamp_ns) > self._max_wait_ns:
            return True
        depth_has_come = any(0 <= at - stamp_ns <= self._max_wait_ns for at in self._depths.stamps())
        return (depth_has_come or not self._expects_depth) and (self._info is not None or not self._expects_info)

    def _pair_oldest(self) -> Paired:
        colour = self._waiting.popleft()
        return Paired(colour, self._depths.take(stamp_of(colour), SAME_MOMENT_NS), self._info)
