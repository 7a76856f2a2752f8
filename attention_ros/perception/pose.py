"""The pose stage: people with stable ids and keypoints, and the camera's own motion."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from attention_ros import geometry
from attention_ros.clock import StreamClock
from attention_ros.perception.change import Thumbnail
from attention_ros.perception.flow import KeypointFlow
from attention_ros.perception.motion import CameraMotion
from attention_ros.perception.yolo import Boxes, Yolo, strongest
from attention_ros.scene import Array, Frame, Observation, People
from attention_ros.settings import PoseSettings

_CROP_PIXELS = 224 * 192
_MOST_CROPS = 4
_SEARCH_PX, _BRIEF_SEARCH_PX = 640, 512
_SEARCH_PERIOD_S = 0.8
_EMPTY_SEARCH_PERIOD_S = 0.35
_UNCHANGED_SEARCH_PERIOD_S = 5.0
_FLOW_S, _FAST_FLOW_S = 0.11, 0.045
_BY_FLOW = -1  # in place of the class, which is otherwise always that of a person
_FOLLOW_THRESHOLD = 0.12
_FOLLOW_LOST_S = 0.5
_TRIAL_THRESHOLD = 0.3
_TRIAL_S = 0.35
_KEEP_ID_S = 2.0


@dataclass
class _Track:
    """On trial, and without an id, until it is trusted: a coat on a hook looks a little like a person for ever."""

    xyxy: Array
    trust: float
    born_s: float
    seen_s: float
    id: str = ""
    flow: KeypointFlow | None = None
    measured_s: float = 0.0

    def follow(self, xyxy: Array, score: float, time_s: float) -> None:
        self.trust += (1 - math.exp((self.seen_s - time_s) / (2.0 if self.id else 0.1))) * (score - self.trust)
        self.xyxy, self.seen_s = xyxy, time_s

    def by_flow(self, bgr: Array, time_s: float) -> Boxes | None:
        age_s = time_s - self.measured_s
        return self.flow.at(bgr, age_s > _FAST_FLOW_S) if self.flow and self.id and age_s < _FLOW_S else None

    def alive(self, time_s: float) -> bool:
        if not self.id:
            return time_s - self.born_s <= _TRIAL_S
        return time_s - self.seen_s <= _KEEP_ID_S and self.trust >= _TRIAL_THRESHOLD


class PoseStage:
    """Follows each person in a small crop, and searches the whole frame for newcomers when it changes.

    The network sees a person eight times a second, and 15 times while a hand moves fast; optical flow does the
    rest. A crop costs under a quarter of the whole frame, so from five people up the whole frame is used instead.
    """

    def __init__(self, settings: PoseSettings) -> None:
        self._settings = settings
        self._network = Yolo(settings.pose_weights, "pose", settings)
        self._clock = StreamClock()
        self._ids = map(str, itertools.count(1))
        self._restart()

    def _restart(self) -> None:
        self._tracks: list[_Track] = []
        self._motion = CameraMotion()
        self._searched_s = -math.inf
        self._searched: Thumbnail | None = None

    def step(self, frame: Frame) -> Observation:
        time_s, restarted = self._clock.tick(frame.stamp_ns, frame.size)
        if restarted:
            self._restart()
        self._tracks = [track for track in self._tracks if track.alive(time_s)]
        thumbnail = Thumbnail(frame.bgr)
        found = self._find(frame.bgr, thumbnail, time_s)
        people = People.empty() if found is None else self._identify(found, frame.bgr, time_s)
        view = self._motion.step(thumbnail, time_s, people.xyxy) if self._tracks else self._motion.pause()
        return Observation(frame.index, frame.stamp_ns, frame.size, people, view=view)

    def _find(self, bgr: Array, thumbnail: Thumbnail, time_s: float) -> Boxes | None:
        followed = [track for track in self._tracks if time_s - track.seen_s <= _FOLLOW_LOST_S]
        flowed = [track.by_flow(bgr, time_s) for track in followed]
        due = [track for track, person in zip(followed, flowed, strict=True) if person is None]
        crowded = len(due) > _MOST_CROPS
        parts = [] if crowded else [*filter(None, flowed), *(self._find_around(bgr, track.xyxy) for track in due)]
        in_crops = sum(len(part.scores) for part in parts)
        if crowded or self._worth_searching(thumbnail, in_crops > 0, time_s):
            self._searched_s, self._searched = time_s, thumbnail
            parts.append(self._network.whole(bgr, _FOLLOW_THRESHOLD, _BRIEF_SEARCH_PX if in_crops else _SEARCH_PX))
        if not parts:
            return None
        found = Boxes.joined(parts)
        # A crop's answer wins over the whole frame's, so that keypoints do not jump when the search runs.
        found = found.take(strongest(found.xyxy, found.scores + (np.arange(len(found.scores)) < in_crops), 0.6))
        return found.take(_distinct(found))

    def _worth_searching(self, thumbnail: Thumbnail, followed: bool, time_s: float) -> bool:
        """Nobody can have come in while the picture is the same, the people in it aside."""
        age_s = time_s - self._searched_s
        if age_s < (_SEARCH_PERIOD_S if followed else _EMPTY_SEARCH_PERIOD_S):
            return False
        if self._searched is None or age_s >= _UNCHANGED_SEARCH_PERIOD_S:
            return True
        known = [track.xyxy for track in self._tracks if track.id and time_s - track.seen_s <= _FLOW_S * 2]
        return thumbnail.differs(self._searched, np.reshape(known if followed else [], (-1, 4)))

    def _find_around(self, bgr: Array, xyxy: Array) -> Boxes:
        """The one person in a crop around `xyxy` who fits it best, if any."""
        size = geometry.sizes(xyxy)
        around = geometry.boxes_around(geometry.centres(xyxy), size / 2 + size.max() * np.array([0.22, 0.13]))
        region = geometry.clip_to(around, (bgr.shape[1], bgr.shape[0]))
        zoom = math.sqrt(_CROP_PIXELS / max(float(geometry.areas(region)), 1))
        found = self._network.region(bgr, region, zoom, _FOLLOW_THRESHOLD)
        overlap = geometry.iou(found.xyxy, xyxy[None])[:, 0]
        best = np.argsort(-found.scores * np.minimum(overlap, 0.6))[:1]
        return found.take(best[overlap[best] > 0.15])

    def _identify(self, found: Boxes, bgr: Array, time_s: float) -> People:
        known = np.array([track.xyxy for track in self._tracks]).reshape(-1, 4)
        rows, columns = geometry.best_pairs(geometry.iou(found.xyxy, known), 0.15)
        tracks = {row: self._tracks[column] for row, column in zip(rows, columns, strict=True)}
        for row, score in enumerate(found.scores):
            if row in tracks:
                tracks[row].follow(found.xyxy[row], score, time_s)
            elif score >= _TRIAL_THRESHOLD and len(self._tracks) < 2 * self._settings.max_people:
                tracks[row] = _Track(found.xyxy[row], score, time_s, time_s)
                self._tracks.append(tracks[row])
        for row, track in tracks.items():
            if found.classes[row] != _BY_FLOW:
                person = found.take(np.array([row]))._replace(classes=np.array([_BY_FLOW]))
                track.flow, track.measured_s = KeypointFlow(bgr, person), time_s
            if not track.id and track.trust >= self._settings.person_threshold:
                track.id = next(self._ids)
        by_size = sorted((row for row in tracks if tracks[row].id), key=lambda row: -geometry.areas(found.xyxy[row]))
        kept = by_size[: self._settings.max_people]
        keypoints = np.dstack([found.extras[kept, :, :2].round(1), found.extras[kept, :, 2:].round(2)])
        keypoints *= keypoints[..., 2:] > 0
        return People(
            tuple(tracks[row].id for row in kept), found.xyxy[kept].round(1), found.scores[kept].round(3), keypoints
        )


def _distinct(found: Boxes) -> Array:
    """Mask of the rows whose skeleton is not that of an earlier row: two boxes often hold one body."""
    both_seen = np.minimum(found.extras[:, None, :, 2], found.extras[:, :, 2]) >= geometry.SEEN
    apart_px = np.linalg.norm(found.extras[:, None, :, :2] - found.extras[:, :, :2], axis=-1)
    close = (apart_px < 0.1 * geometry.sizes(found.xyxy).max(axis=1)[:, None, None]) & both_seen
    same = close.sum(axis=2) > 0.6 * both_seen.sum(axis=2)
    return ~np.triu(same, 1).any(axis=0)
