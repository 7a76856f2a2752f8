"""The camera's own motion, from how the background moves."""

import cv2
import numpy as np

from attention_ros.perception.change import Thumbnail
from attention_ros.scene import Array, View

_FEWEST_POINTS = 8
_STILL_PX = 0.2
_KEYFRAME_PX = 6.0
_KEYFRAME_S = 1.0


class CameraMotion:
    """Follows corners from a key frame, not from frame to frame, so that a still camera does not drift."""

    def __init__(self) -> None:
        self._view = self._key_view = View()
        self._key: Array | None = None
        self._key_time_s = 0.0
        self._corners: Array | None = None

    def step(self, picture: Thumbnail, time_s: float, people_xyxy: Array) -> View:
        grey, shrink, size = picture.grey, picture.shrink, picture.grey.shape[::-1]
        motion = self._motion_since_key(grey)
        travel_px = np.inf if motion is None else np.abs(motion.move(np.array((0, 0, *size))) - (0, 0, *size)).max()
        if motion is not None:
            key = self._key_view
            self._view = (
                key
                if travel_px < _STILL_PX
                else View(
                    round(motion.scale * key.x + motion.x / shrink, 2),
                    round(motion.scale * key.y + motion.y / shrink, 2),
                    round(motion.scale * key.scale, 5),
                )
            )
        if travel_px > _KEYFRAME_PX or time_s - self._key_time_s > _KEYFRAME_S:
            self._take_key(grey, time_s, picture.outside(people_xyxy))
        return self._view

    def pause(self) -> View:
        """In place of `step` while nobody is in view, when no message could carry the motion."""
        self._key = None
        return self._view

    def _take_key(self, grey: Array, time_s: float, background: Array) -> None:
        self._corners = cv2.goodFeaturesToTrack(grey, 40, 0.01, 8, mask=background)
        self._key, self._key_time_s, self._key_view = grey, time_s, self._view

    def _motion_since_key(self, grey: Array) -> View | None:
        if self._key is None or self._corners is None:
            return None
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            self._key, grey, self._corners, self._corners.copy(), winSize=(11, 11)
        )
        followed = found.ravel() > 0
        if followed.sum() < _FEWEST_POINTS:
            return None
        before, after = self._corners[followed, 0], moved[followed, 0]
        fit, inliers = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=0.7)
        if fit is None or inliers.sum() < _FEWEST_POINTS:
            return None
        # Roll is dropped, since boxes stay upright: the shift is taken where the corners are.
        scale = float(np.hypot(fit[0, 0], fit[1, 0]))
        x, y = (after - scale * before)[inliers.ravel() > 0].mean(axis=0).tolist()
        return View(x, y, scale) if 0.8 < scale < 1.25 else None
