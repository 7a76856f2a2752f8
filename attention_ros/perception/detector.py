"""The detector stage: candidate objects, weak ones included, from the whole frame and from around the hands."""

from typing import NamedTuple

import numpy as np

from attention_ros import geometry
from attention_ros.perception.change import Thumbnail
from attention_ros.perception.held import HeldFinder
from attention_ros.perception.pace import Pace
from attention_ros.perception.yolo import Boxes, Yolo, strongest
from attention_ros.scene import Array, Frame, Objects, People
from attention_ros.settings import DetectorSettings

MOST_DETECTIONS = 80
_EMPTY_ROOM_KEPT_NS = 10_000_000_000
_ROOM_KEPT_NS = 700_000_000
_SHADOWS = 0.025  # the share of the picture that one person changes around them
_WHOLE_PX = (640, 480)
_CROP_PX = 288
_CROP_TORSOS = (1.35, 1.8)
_MOST_CROPS = 2
_SAME_BOX = 0.6


class _Room(NamedTuple):
    """The newest look at the whole frame, and how many there have been."""

    number: int
    stamp_ns: int
    picture: Thumbnail
    people_xyxy: Array
    found: Boxes


class DetectorStage:
    """Successive looks differ (mirrored or not, at one scale or another), so that their mistakes differ too.

    The object memory adds them up, which gives the recall of test-time augmentation at no extra cost.
    """

    def __init__(self, settings: DetectorSettings) -> None:
        self._settings = settings
        self._network = Yolo(settings.detector_weights, "detect", settings)
        self._is_object = np.array([name.lower() != "person" for name in self._network.names])
        self._held = HeldFinder(settings) if settings.held_objects else None
        self.pace = Pace(settings.detector_rate_hz)
        self._room: _Room | None = None
        self._looks = 0

    def step(self, frame: Frame, people: People) -> Objects | None:
        """What is in the frame, or None where it is not yet time to look again."""
        return self.look(frame, people) if self.pace.offer(frame.stamp_ns, people) else None

    def look(self, frame: Frame, people: People) -> Objects:
        self.pace.looked(frame.stamp_ns, people)
        self._looks += 1
        mirrored, variant = _variety(self._looks)
        # With many people, they take turns at the close looks.
        close = people[np.roll(np.arange(len(people)), self._looks * _MOST_CROPS)[:_MOST_CROPS]]
        regions = [
            geometry.around_hands(keypoints, xyxy, _CROP_TORSOS[variant])
            for keypoints, xyxy in zip(close.keypoints, close.xyxy, strict=True)
            if self._settings.hand_crops
        ]
        views = [self._look_around(frame, people, np.reshape(regions, (-1, 4)))]
        named = self._merged(views + [self._look_closely(frame, region, not mirrored) for region in regions])
        return named + self._held.find(frame, close, mirrored) if self._held else named

    def _look_around(self, frame: Frame, people: People, regions: Array) -> Boxes:
        """While only the people change, the room holds what it held, except in the `regions` that get a close look."""
        picture, last = Thumbnail(frame.bgr), self._room
        kept_ns = _ROOM_KEPT_NS * bool(len(regions)) if len(people) else _EMPTY_ROOM_KEPT_NS
        if (
            last
            and 0 < frame.stamp_ns - last.stamp_ns < kept_ns
            and len(people) == len(last.people_xyxy)
            and not picture.differs(last.picture, np.vstack([people.xyxy, last.people_xyxy]), _SHADOWS * len(regions))
        ):
            inside = geometry.intersections(last.found.xyxy, regions).max(axis=1, initial=0)
            return last.found.take(inside < 0.8 * geometry.areas(last.found.xyxy))
        number = last.number + 1 if last else 1
        mirrored, variant = _variety(number)
        found = self._network.whole(frame.bgr, self._settings.detector_threshold, _WHOLE_PX[variant], mirrored)
        self._room = _Room(number, frame.stamp_ns, picture, people.xyxy, found)
        return found

    def _look_closely(self, frame: Frame, region: Array, mirrored: bool) -> Boxes:
        side_px = region[2] - region[0]
        found = self._network.region(frame.bgr, region, _CROP_PX / side_px, self._settings.detector_threshold, mirrored)
        # A box that the crop cuts on two sides is part of something large, which the whole frame sees better.
        cut_sides = (np.abs(found.xyxy - region) < 0.02 * side_px).sum(axis=1)
        return found.take(cut_sides < 2)

    def _merged(self, views: list[Boxes]) -> Objects:
        """One box for each object. Views that agree on it raise its score, as independent witnesses would."""
        views = [view.take(self._is_object[view.classes] & (geometry.areas(view.xyxy) > 4)) for view in views]
        found = Boxes.joined(views)
        found = found.take(strongest(found.xyxy, found.scores, _SAME_BOX)[:MOST_DETECTIONS])
        doubt = np.ones(len(found.scores))
        for view in views:
            doubt *= 1 - (view.scores * (geometry.iou(found.xyxy, view.xyxy) >= _SAME_BOX)).max(axis=1, initial=0)
        labels = tuple(self._network.names[index] for index in found.classes)
        return Objects(("",) * len(labels), labels, found.xyxy.round(1), (1 - doubt).round(3))


def _variety(number: int) -> tuple[bool, int]:
    """Whether this look is mirrored, and which of two scales it has."""
    return number % 2 == 0, number // 2 % 2
