"""The first paper's baseline, ResNet-BinCls: a yes or no for each candidate, from one frame."""

from typing import Literal

import numpy as np
from pydantic import BaseModel

from attention_ros.attention import pixels
from attention_ros.attention.model import Belief
from attention_ros.attention.window import Window
from attention_ros.runtime import WeightsFile


class Card(BaseModel):
    model: Literal["bincls"]
    version: Literal[1]


class BinCls:
    """It runs a whole ResNet for every candidate, so it is for comparisons and not for a robot."""

    tasks: tuple[str, ...] = ()
    steadied = False
    needs_pictures = True

    def __init__(self, file: WeightsFile) -> None:
        self._session, self.card, self.name = file.session, file.card(Card), file.identity()

    def believe(self, window: Window, known_task: str) -> Belief:
        assert window.bgr is not None
        square, keypoints = pixels.squashed(window.bgr), pixels.in_square(window.keypoints[-1], window.bgr)
        rows = pixels.detected(window.candidates)
        scores = [
            self._session.run(None, {"image": pixels.with_mask(square, keypoints, [area])})[0]
            for area in pixels.areas_of(pixels.in_square(window.candidates_xyxy[-1, rows], window.bgr))
        ]
        return Belief(pixels.only_the_best(len(window.candidates), rows, np.array(scores)))
