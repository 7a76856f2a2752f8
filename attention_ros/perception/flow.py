"""A person's keypoints between two runs of the pose network, measured by optical flow."""

import cv2
import numpy as np

from attention_ros import geometry
from attention_ros.perception.yolo import Boxes
from attention_ros.scene import Array

_TORSO_PX = 48
_MOST_ERROR_LEVELS = 14
_MOST_TRAVEL_TORSOS = 0.2


class KeypointFlow:
    """Follows each joint from the frame in which the network found `person`, which is one row."""

    def __init__(self, bgr: Array, person: Boxes) -> None:
        self._person = person
        (xyxy,), (keypoints,) = person.xyxy, person.extras
        torso_px = float(geometry.body_scale(keypoints, xyxy))
        x1, y1, x2, y2 = np.maximum(xyxy + 0.3 * torso_px * np.array([-1, -1, 1, 1]), 0).astype(int)
        self._region = np.s_[y1 : y2 + 1, x1 : x2 + 1]
        self._zoom = min(_TORSO_PX / torso_px, 1)
        self._most_travel_px = _MOST_TRAVEL_TORSOS * torso_px
        self._key = self._grey(bgr)
        self._points = ((keypoints[:, :2] - (x1, y1)) * self._zoom).astype(np.float32)
        self._seen = keypoints[:, 2] >= geometry.SEEN

    def at(self, bgr: Array, wrists_needed: bool) -> Boxes | None:
        """The person in a later frame. None where most joints, or a needed wrist, are lost or move fast."""
        moved, found, error = cv2.calcOpticalFlowPyrLK(
            self._key, self._grey(bgr), self._points, self._points.copy(), winSize=(11, 11), maxLevel=2
        )
        shifts = (moved - self._points) / self._zoom
        followed = self._seen & (found.ravel() > 0) & (error.ravel() < _MOST_ERROR_LEVELS)
        followed &= np.abs(shifts).max(axis=1) < self._most_travel_px
        wrist_lost = (self._seen & ~followed)[geometry.WRISTS].any()
        if 2 * followed.sum() <= self._seen.sum() or (wrist_lost and wrists_needed):
            return None
        overall = shifts[followed].mean(axis=0)
        keypoints = self._person.extras.copy()
        keypoints[0, :, :2] += np.where(followed[:, None], shifts, overall)
        xyxy = geometry.clip_to(self._person.xyxy + np.tile(overall, 2), (bgr.shape[1], bgr.shape[0]))
        return self._person._replace(xyxy=xyxy, extras=keypoints)

    def _grey(self, bgr: Array) -> Array:
        part = bgr[self._region]
        size = max(round(part.shape[1] * self._zoom), 1), max(round(part.shape[0] * self._zoom), 1)
        return cv2.cvtColor(cv2.resize(part, size), cv2.COLOR_BGR2GRAY)
