"""A class-free detector of whatever a person's hands are on.

A hand hides what it holds, and a third of what people handle has no COCO class, so YOLO alone misses much of it.
"""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel

from attention_ros import geometry
from attention_ros.perception import weights
from attention_ros.perception.patches import CROP_TORSOS, Backbone, Crop, Patches
from attention_ros.perception.yolo import strongest
from attention_ros.runtime import WeightsFile
from attention_ros.scene import HELD, Array, Frame, Objects
from attention_ros.settings import DetectorSettings

_THRESHOLD = 0.08
_MOST_BOXES = 4
_SAME_BOX = 0.4


class Card(BaseModel):
    model: Literal["held"]
    version: Literal[1]


class InHand(NamedTuple):
    """What was found at one person's hands, and where their palms were then."""

    found: Objects
    palms: Array

    def carried_by(self, keypoints: Array, size: tuple[int, int]) -> Objects:
        """Each box goes with its nearer palm. Between this person's turns, no box would mean empty hands."""
        palms, xyxy = geometry.hands(keypoints), self.found.xyxy
        shifts = (palms - self.palms)[:, :2] * (np.minimum(palms, self.palms)[:, 2:] > 0)
        nearer = np.linalg.norm(geometry.centres(xyxy)[:, None] - self.palms[:, :2], axis=-1).argmin(axis=1)
        moved = geometry.clip_to(xyxy + np.tile(shifts[nearer], 2), size).round(1)
        return replace(self.found, xyxy=moved)[geometry.areas(moved) > 4]


class HeldFinder:
    """A small head on frozen DINOv2. Each patch says whether it lies on the thing, and how far that reaches."""

    def __init__(self, settings: DetectorSettings) -> None:
        file = WeightsFile(weights.held_head(settings))
        file.card(Card)
        self._head = file.session
        self._backbone = Backbone(settings)

    def find(self, frame: Frame, keypoints: Array, person_xyxy: Array, mirrored: bool) -> InHand:
        crop = Crop(geometry.around_hands(keypoints, person_xyxy, CROP_TORSOS), mirrored)
        found = self.boxes(self._backbone.describe(frame.bgr, crop, keypoints), crop, frame.size)
        return InHand(found, geometry.hands(keypoints))

    def boxes(self, patches: Patches, crop: Crop, size: tuple[int, int]) -> Objects:
        """The patches that agree on a box vote for its place.

        The best box is given however weak, which tells "empty hands" from "not looked for".
        """
        scores, grid_xyxy = self._head.run(None, patches._asdict())
        warm = scores >= min(_THRESHOLD, scores.max())
        scores, xyxy = scores[warm].astype(float), crop.boxes_to_source(grid_xyxy[warm].astype(float))
        best = strongest(xyxy, scores, _SAME_BOX)[:_MOST_BOXES]
        votes = (geometry.iou(xyxy[best], xyxy) >= _SAME_BOX) * scores**2
        voted = geometry.clip_to(votes @ xyxy / votes.sum(axis=1, keepdims=True), size)
        found = Objects(("",) * len(best), (HELD,) * len(best), voted.round(1), scores[best].round(3).clip(0.001))
        return found[geometry.areas(voted) > 4]
