"""Spares the other nodes the pictures of an empty room."""

import math
import time

import numpy as np

from attention_ros.messages import topics
from attention_ros.messages.write import Message
from attention_ros.perception.change import Thumbnail
from attention_ros.scene import Frame

_LONGEST_GAP_S = 0.3
_GLANCE_S = 0.125
_SETTLE_S = 1.0


class Doze:
    """Carrying a picture to the nodes costs more than they spend on it while nobody is in view.

    So after a second of `no_person`, about four frames a second are passed on, or eight while the picture changes.
    """

    def __init__(self) -> None:
        self._empty_since_s = math.inf
        self._passed_s = self._glanced_s = -math.inf
        self._passed: Thumbnail | None = None

    def hear(self, state: Message) -> None:
        self._empty_since_s = min(self._empty_since_s, time.monotonic()) if state.data == topics.NO_PERSON else math.inf

    def skips(self, frame: Frame) -> bool:
        now_s = time.monotonic()
        if now_s - self._empty_since_s < _SETTLE_S:
            return False
        if now_s - self._glanced_s < _GLANCE_S:
            return True
        next_glance_s, self._glanced_s = 2 * now_s - self._glanced_s, now_s
        can_wait = next_glance_s - self._passed_s <= _LONGEST_GAP_S
        picture = Thumbnail(frame.bgr)
        if self._passed and can_wait and not picture.differs(self._passed, np.empty((0, 4))):
            return True
        self._passed, self._passed_s = picture, now_s
        return False
