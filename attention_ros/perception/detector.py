"""The detector stage: candidate objects, weak ones included, from the whole frame and from around the hands."""

from typing import NamedTuple

import numpy as np

from attention_ros import geometry
from attention_ros.perception.change import Thumbnail
from attention_ros.perception.held import HeldFinder, InHand
from attention_ros.perception.pace import Pace
from attention_ros.perception.yolo import Boxes, Yolo, strongest
from attention_ros.scene import Array, Frame, Objects, People, View
from attention_ros.settings import DetectorSettings

MOST_DETECTIONS = 80
_EMPTY_ROOM_KEPT_NS = 10_000_000_000
_TREMBLING_ROOM_KEPT_NS = 1_500_000_000  # when empty, and changed by no more than _SHADOWS
_ROOM_KEPT_NS = 700_000_000
_CHANGED_ROOM_KEPT_NS = 300_000_000
_SHADOWS = 0.025  # the share of the picture that one person changes around them
_WHOLE_PX = (640, 480)
_CROP_PX = 288
_CROP_TORSOS = (1.35, 1.8)
_SAME_BOX = 0.6
_STILL = View()


class _Room(NamedTuple):
    """The newest look at the whole frame, and how many there have been."""

    number: int
    stamp_ns: int
    picture: Thumbnail
    people_xyxy: Array
    view: View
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
        self._in_hand: dict[str, InHand] = {}

    def step(self, frame: Frame, people: People, view: View = _STILL) -> Objects | None:
        """What is in the frame, or None where it is not yet time to look again."""
        return self.look(frame, people, view) if self.pace.offer(frame.stamp_ns, people) else None

    def look(self, frame: Frame, people: People, view: View = _STILL) -> Objects:
        close = self.pace.look(frame.stamp_ns, people)
        self._in_hand = {name: kept for name, kept in self._in_hand.items() if name in people.ids}
        regions, views = np.empty((0, 4)), []
        for name, keypoints, xyxy in zip(close.ids, close.keypoints, close.xyxy, strict=True):
            mirrored, variant = _variety(self.pace.turns_of(name))
            if self._settings.hand_crops:
                regions = np.vstack([regions, geometry.around_hands(keypoints, xyxy, _CROP_TORSOS[variant])])
                views.append(self._look_closely(frame, regions[-1], not mirrored))
            if self._held:
                self._in_hand[name] = self._held.find(frame, keypoints, xyxy, mirrored)
        found = self._merged([self._look_around(frame, people, view, regions), *views])
        for name, in_hand in self._in_hand.items():
            found += in_hand.carried_by(people.keypoints[people.ids.index(name)], frame.size)
        return found

    def _look_around(self, frame: Frame, people: People, view: View, regions: Array) -> Boxes:
        """While it can, the room holds what it held, except in the `regions` that get a close look."""
        picture, last = Thumbnail(frame.bgr), self._room
        if last and self._stands(last, frame.stamp_ns, picture, people):
            xyxy = view.since(last.view).move(last.found.xyxy) if len(people) else last.found.xyxy
            kept = last.found._replace(xyxy=geometry.clip_to(xyxy, frame.size))
            inside = geometry.intersections(kept.xyxy, regions).max(axis=1, initial=0)
            return kept.take(inside < 0.8 * geometry.areas(kept.xyxy))
        number = last.number + 1 if last else 1
        mirrored, variant = _variety(number)
        found = self._network.whole(frame.bgr, self._settings.detector_threshold, _WHOLE_PX[variant], mirrored)
        self._room = _Room(number, frame.stamp_ns, picture, people.xyxy, view, found)
        return found

    def _stands(self, room: _Room, stamp_ns: int, picture: Thumbnail, people: People) -> bool:
        """A look at the room lasts a moment whatever changes, and longer while only the people do."""
        age_ns = stamp_ns - room.stamp_ns
        if age_ns <= 0 or bool(len(people)) != bool(len(room.people_xyxy)) or not picture.fits(room.picture):
            return False
        if not len(people):
            share = _SHADOWS * (age_ns < _TREMBLING_ROOM_KEPT_NS)
            return age_ns < _EMPTY_ROOM_KEPT_NS and not picture.differs(room.picture, people.xyxy, share)
        if not self._settings.hand_crops or age_ns >= _ROOM_KEPT_NS:
            return False
        return age_ns < _CHANGED_ROOM_KEPT_NS or not picture.differs(
            room.picture, np.vstack([people.xyxy, room.people_xyxy]), _SHADOWS * len(people)
        )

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
