"""Plays a source in real time, on a thread of its own because reading blocks."""

import itertools
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from attention_ros.clock import LONG_GAP_NS
from attention_ros.errors import UserError
from attention_ros.io.playtime import Playtime
from attention_ros.scene import Frame, Observation

Item = tuple[Frame | None, Observation | None]

_MOST_LATE_NS = 100_000_000
_LOOP_GAP_S = 1 / 30
_POLL_S = 0.05
_RECONNECT_S = 1.0
_DRAIN_S = 0.5


class Player:
    """Hands each item to `publish` with a stamp from `now_ns`, which also sets the pace of a recording.

    `items` starts a pass through the source. A live source that fails is opened again for as long as it takes.
    `problem` says why nothing is played. `finished` is set at the end of a recording, with `error` if it broke.
    """

    def __init__(
        self,
        items: Callable[[], Iterable[Item]],
        publish: Callable[[Item, int], None],
        now_ns: Callable[[], int],
        ready: Callable[[], bool],
        *,
        live: bool,
        loop: bool,
    ) -> None:
        self.problem = ""
        self.finished = False
        self.error: Exception | None = None
        self._items, self._publish, self._now_ns, self._ready = items, publish, now_ns, ready
        self._live, self._loop = live, loop
        self._stamp_ns = 0
        self._stopping = threading.Event()
        first_pass = iter(items())
        first = list(itertools.islice(first_pass, 1))  # an unreadable source fails here, in the caller's thread
        if not first:
            raise UserError("the source holds no frame; check the recording")
        self._thread = threading.Thread(target=self._run, args=[itertools.chain(first, first_pass)], daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(timeout=2)

    def _run(self, items: Iterator[Item]) -> None:
        try:
            (self._follow if self._live else self._play)(items)
        except Exception as error:
            self.error = error
            if not isinstance(error, UserError):
                traceback.print_exc()
        self.finished = True

    def _follow(self, items: Iterable[Item]) -> None:
        while True:
            try:
                for item in items:
                    if self._stopping.is_set():
                        return
                    self.problem = ""
                    self._publish(item, self._now_ns())
                self.problem = "the stream has ended; waiting for it to come back"
            except UserError as error:
                self.problem = str(error)
            if self._stopping.wait(_RECONNECT_S):
                return
            items = self._items()

    def _play(self, items: Iterable[Item]) -> None:
        self.problem = "the recording is held back until the other nodes subscribe"
        while not self._ready():
            if self._stopping.wait(_POLL_S):
                return
        self.problem = ""
        while self._play_once(items) and self._loop:
            items = self._items()
        self._stopping.wait(_DRAIN_S)  # the last frames are still on their way through the graph

    def _play_once(self, items: Iterable[Item]) -> bool:
        playtime, previous_s = Playtime(), -_LOOP_GAP_S
        for frame, observation in items:
            recorded: Any = frame or observation
            time_s = playtime.at(recorded)
            self._stamp_ns += round((time_s - previous_s) * 1e9)
            previous_s = time_s
            if not self._wait_until_due():
                return False
            self._publish((frame, observation), self._stamp_ns)
        return True

    def _wait_until_due(self) -> bool:
        """A frame that is late, or a clock that has jumped, moves the schedule, so that no lag builds up."""
        while not self._stopping.is_set():
            now_ns = self._now_ns()
            if not -_MOST_LATE_NS <= self._stamp_ns - now_ns <= LONG_GAP_NS:
                self._stamp_ns = now_ns
            if self._stamp_ns <= now_ns:
                return True
            self._stopping.wait(min((self._stamp_ns - now_ns) / 1e9, _POLL_S))
        return False
