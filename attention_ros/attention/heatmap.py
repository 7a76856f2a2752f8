"""The network of Nan et al. (2020), run on a stream: picture and skeleton in, heat map out."""

from typing import Literal

import numpy as np
from pydantic import BaseModel

from attention_ros.attention import pixels
from attention_ros.attention.design import Design
from attention_ros.attention.model import Belief
from attention_ros.attention.steps import Step, marginals
from attention_ros.attention.window import Recent, Window
from attention_ros.runtime import WeightsFile
from attention_ros.scene import Array

_EVEN_ODDS_HEAT = 0.1


class Card(BaseModel):
    model: Literal["heatmap"]
    version: Literal[1]
    steps: list[Step]
    design: Design


def mean_heat(heat: Array, xyxy: Array) -> Array:
    """Equation 14, for boxes in the heat map's pixels."""
    return np.array([heat[area].mean() if heat[area].size else 0 for area in pixels.areas_of(xyxy)], dtype=float)


class Heatmap:
    """Each frame is encoded once for each person, and its feature map serves the next 0.6 s of windows."""

    tasks: tuple[str, ...] = ()
    steadied = False
    needs_pictures = True

    def __init__(self, file: WeightsFile) -> None:
        self._session, self.card, self.name = file.session, file.card(Card), file.identity()
        self._past_shape = next((each.shape for each in self._session.get_inputs() if each.name == "past"), None)
        self._encoded: Recent[Array] = Recent()

    def believe(self, window: Window, known_task: str) -> Belief:
        assert window.bgr is not None
        image = pixels.with_mask(pixels.squashed(window.bgr), pixels.in_square(window.keypoints[-1], window.bgr))
        heat, step = self.stream(window.person_id, window.time_s, image)
        rows = pixels.detected(window.candidates)
        warmth = mean_heat(heat, pixels.in_square(window.candidates_xyxy[-1, rows], window.bgr))
        probabilities = pixels.only_the_best(len(window.candidates), rows, warmth / (warmth + _EVEN_ODDS_HEAT))
        return Belief(probabilities, {}, *marginals(self.card.steps, step), heat=heat)

    def stream(self, person_id: str, time_s: float, image: Array) -> tuple[Array, Array]:
        """The heat map and the steps' probabilities for one more frame of this person."""
        if self._past_shape is None:
            heat, step, _ = self._session.run(None, {"image": image})
            return heat, step
        encoded = np.zeros(self._past_shape[1:], np.float32)
        *past, _ = self._encoded.window(person_id, time_s, encoded)
        is_now = np.array([each is encoded for each in past])
        heat, step, encoded[:] = self._session.run(None, {"image": image, "past": np.stack(past), "is_now": is_now})
        return heat, step
