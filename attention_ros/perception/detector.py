"""The detector stage: candidate objects, weak ones included, from the whole frame and from around the hands."""

import numpy as np

from attention_ros import geometry
from attention_ros.perception.held import HeldFinder
from attention_ros.perception.yolo import Boxes, Yolo, strongest
from attention_ros.scene import Array, Frame, Objects, People
from attention_ros.settings import DetectorSettings

MOST_DETECTIONS = 80
_EMPTY_PERIOD_NS = 650_000_000
_STAMP_JITTER_NS = 5_000_000
_FRAMES_ON_ONE_STAMP = 6
_WHOLE_PX = (640, 480)
_CROP_PX = 288
_CROP_TORSOS = (1.35, 1.8)
_MOST_CROPS = 2
_SAME_BOX = 0.6


class DetectorStage:
    """Successive looks differ (mirrored or not, at one scale or another), so that their mistakes differ too.

    The object memory adds them up, which gives the recall of test-time augmentation at no extra cost.
    """

    def __init__(self, settings: DetectorSettings) -> None:
        self._settings = settings
        self._network = Yolo(settings.detector_weights, "detect", settings)
        self._is_object = np.array([name.lower() != "person" for name in self._network.names])
        self._held = HeldFinder(settings) if settings.held_objects else None
        self._looked_ns: int | None = None
        self._repeats = 0
        self._looks = 0

    def due(self, stamp_ns: int, people: People) -> bool:
        """Whether `step` would look at the frame with this stamp. Where stamps are frozen it counts frames."""
        if self._looked_ns is None:
            return True
        self._repeats += stamp_ns == self._looked_ns
        period_ns = 1e9 / self._settings.detector_rate_hz if len(people) else _EMPTY_PERIOD_NS
        frozen = self._repeats >= _FRAMES_ON_ONE_STAMP
        return frozen or abs(stamp_ns - self._looked_ns) >= period_ns - _STAMP_JITTER_NS

    def step(self, frame: Frame, people: People) -> Objects | None:
        """What is in the frame, or None where it is not yet time to look again."""
        if not self.due(frame.stamp_ns, people):
            return None
        self._looked_ns, self._repeats = frame.stamp_ns, 0
        self._looks += 1
        mirrored = self._looks % 2 == 0
        variant = self._looks // 2 % 2
        # With many people, they take turns at the close looks.
        close = people[np.roll(np.arange(len(people)), self._looks * _MOST_CROPS)[:_MOST_CROPS]]
        views = [self._network.whole(frame.bgr, self._settings.detector_threshold, _WHOLE_PX[variant], mirrored)]
        if self._settings.hand_crops:
            for keypoints, xyxy in zip(close.keypoints, close.xyxy, strict=True):
                region = geometry.around_hands(keypoints, xyxy, _CROP_TORSOS[variant])
                views.append(self._look_closely(frame, region, not mirrored))
        named = self._merged(views)
        return named + self._held.find(frame, close, mirrored) if self._held else named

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
