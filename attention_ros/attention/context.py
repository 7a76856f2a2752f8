"""Turns a stream of observations into what every model starts from: candidates, and a window for each person."""

from collections import deque

from attention_ros.attention.candidates import Candidates
from attention_ros.attention.memory import ObjectMemory
from attention_ros.attention.moment import Moment
from attention_ros.attention.window import History, Snapshot, Window
from attention_ros.clock import StreamClock
from attention_ros.scene import Objects, Observation, View

_MOST_WAITING = 32


class Context:
    """Training and inference both go through this, so a network never meets inputs built another way."""

    def __init__(self) -> None:
        self._clock = StreamClock()
        self._memory = ObjectMemory()
        self._history = History()
        self._view = View()
        self._waiting: deque[tuple[int, Objects]] = deque(maxlen=_MOST_WAITING)

    def remember(self, detections: Objects, stamp_ns: int) -> None:
        self._waiting.append((stamp_ns, detections))

    def step(self, observation: Observation, max_detection_age_s: float = 1.0) -> Candidates:
        time_s, restarted = self._clock.tick(observation.stamp_ns, observation.size)
        if restarted:
            self._memory.clear()
            self._history = History()
        if len(observation.people) or restarted:  # The camera's motion travels with the people in a message.
            self._view = observation.view
        moment = Moment(time_s, observation.stamp_ns, observation.people, self._view)
        self._fold_waiting(moment, round(max_detection_age_s * 1e9))
        if observation.detections is not None:
            self._memory.fold(observation.detections, moment)
        candidates = self._memory.at(moment).with_stand_ins(moment)
        self._history.add(Snapshot(moment, candidates))
        return candidates

    def window(self, person_id: str) -> Window:
        return self._history.window(person_id)

    def _fold_waiting(self, now: Moment, max_age_ns: int) -> None:
        for _ in range(len(self._waiting)):
            stamp_ns, detections = self._waiting.popleft()
            age_ns = now.stamp_ns - stamp_ns
            if 0 <= age_ns <= max_age_ns:
                newest_first = [now, *reversed(self._history.moments())]
                self._memory.fold(detections, min(newest_first, key=lambda moment: abs(moment.stamp_ns - stamp_ns)))
            elif -max_age_ns <= age_ns < 0:
                self._waiting.append((stamp_ns, detections))
