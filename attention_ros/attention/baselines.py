"""Rules to compare a network against. They choose among what YOLO found at its newest look."""

import numpy as np

from attention_ros import geometry
from attention_ros.attention.model import Belief
from attention_ros.attention.window import Window
from attention_ros.scene import Array

_WEAKEST = 0.05


class _Rule:
    tasks: tuple[str, ...] = ()
    steadied = False
    needs_pictures = False

    def believe(self, window: Window, known_task: str) -> Belief:
        evidence = window.candidates.evidence
        costs = np.where((evidence["score"] >= _WEAKEST) & ~evidence["held"], self._costs(window), np.inf)
        probabilities = np.zeros(len(costs))
        if np.isfinite(costs).any():
            probabilities[costs.argmin()] = 1
        return Belief(probabilities)

    def _costs(self, window: Window) -> Array:
        raise NotImplementedError


class Nearest(_Rule):
    """The object whose centre is nearest to a wrist."""

    name = "nearest"

    def _costs(self, window: Window) -> Array:
        wrists = window.keypoints[-1, geometry.WRISTS]
        offsets = geometry.centres(window.candidates_xyxy[-1])[:, None] - wrists[wrists[:, 2] > 0, :2]
        return np.linalg.norm(offsets, axis=-1).min(axis=1, initial=np.inf)


class HeadRay(_Rule):
    """The object at the smallest angle from where the head points: the first paper's head-pose baselines."""

    name = "head-ray"

    def _costs(self, window: Window) -> Array:
        keypoints = window.keypoints[-1]
        facing = geometry.facing(keypoints)
        offsets = geometry.centres(window.candidates_xyxy[-1]) - geometry.head(keypoints, window.person_xyxy[-1])
        if not facing.any():
            return np.full(len(offsets), np.inf)
        return -(offsets @ facing) / np.maximum(np.linalg.norm(offsets, axis=1), 1e-6)
