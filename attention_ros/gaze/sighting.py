"""All that is measured in a frame before any trained model looks at it. Training and running share it."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from attention_ros.clock import StreamClock
from attention_ros.gaze.depth import DepthMap
from attention_ros.gaze.features import Pose, describe
from attention_ros.gaze.floor import Floor, find_floor
from attention_ros.gaze.skeleton import lift
from attention_ros.gaze.trend import Trend, follow
from attention_ros.gaze.voxels import Voxels
from attention_ros.scene import Array, Observation

FORGET_S = 0.55
"""After this long without a skeleton, a person's past no longer counts."""
_FLOOR_PERIOD_S = 0.45


@dataclass(frozen=True, eq=False)
class Sighting:
    pose: Pose
    trend: Trend
    keypoints: Array


@dataclass(frozen=True, eq=False)
class Space:
    """One frame in 3D. `people` holds, by id, those who could be placed."""

    time_s: float
    restarted: bool
    depth: DepthMap
    people: dict[str, Sighting]

    @cached_property
    def voxels(self) -> Voxels:
        return Voxels(self.depth, (person.pose.skeleton for person in self.people.values()))


class Surveyor:
    """Serves one stream, and is shown only its frames that have depth."""

    def __init__(self) -> None:
        self._clock = StreamClock()
        self._known: dict[str, Sighting] = {}
        self._floor: Floor | None = None
        self._floor_s = -math.inf

    @property
    def known_ids(self) -> Collection[str]:
        """Those who were placed in the last FORGET_S."""
        return self._known.keys()

    def step(self, observation: Observation, depth: DepthMap) -> Space:
        time_s, restarted = self._clock.tick(observation.stamp_ns, observation.size)
        if restarted:
            self._known, self._floor = {}, None
        self._known = {key: last for key, last in self._known.items() if time_s - last.trend.time_s <= FORGET_S}
        people, placed = observation.people, {}
        for person_id, keypoints, xyxy in zip(people.ids, people.keypoints, people.xyxy, strict=True):
            last = self._known.get(person_id)
            if skeleton := lift(keypoints, xyxy, depth, last.pose.skeleton if last else None):
                pose = describe(skeleton, keypoints, self._recent_floor(depth, time_s), depth)
                trend = follow(last.trend if last else None, pose, time_s, observation.view, depth)
                placed[person_id] = Sighting(pose, trend, keypoints)
        self._known |= placed
        return Space(time_s, restarted, depth, placed)

    def _recent_floor(self, depth: DepthMap, time_s: float) -> Floor:
        if self._floor is None or time_s - self._floor_s >= _FLOOR_PERIOD_S:
            self._floor, self._floor_s = find_floor(depth), time_s
        return self._floor
