"""From a model's beliefs to one person's answer, frame after frame."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from attention_ros import geometry
from attention_ros.attention.model import Belief
from attention_ros.scene import UNKNOWN, Array, Attention, Objects

_SMOOTHING_S = 0.12
_TASK_SMOOTHING_S = 2.0
_LOYALTY = 1.35
_RELEASE = 0.85
_SAME_THING = (0.2, 0.45)
_SPEAKS_FOR = 0.55
_MOST_ATTENDED = 3


class Answerer:
    """Smooths beliefs briefly and favours the standing answer: no flicker, yet a real change shows at once."""

    def __init__(self, person_id: str, steadied: bool) -> None:
        self._person_id = person_id
        self._steadied = steadied
        self.time_s = -math.inf
        self._objects: Mapping[str, float] = {}
        self._attending = 0.0
        self._latest = Attention(person_id, Objects.empty())

    def step(self, belief: Belief, candidates: Objects, allowed: Array, threshold: float, time_s: float) -> Attention:
        step_s = time_s - self.time_s if self._steadied and time_s > self.time_s else math.inf
        rate, task_rate = (1 - math.exp(-step_s / span_s) for span_s in (_SMOOTHING_S, _TASK_SMOOTHING_S))
        self.time_s = time_s
        self._objects = _blend(
            self._objects, dict(zip(candidates.ids, belief.probabilities.tolist(), strict=True)), rate
        )
        self._attending += rate * (belief.probabilities.sum() - self._attending)
        probabilities = np.array([self._objects[object_id] for object_id in candidates.ids])
        probabilities *= self._attending / max(probabilities.sum(), 1e-9)

        last = self._latest
        attended = self._ranked(probabilities, candidates, allowed, threshold * (_RELEASE if len(last.attended) else 1))
        self._latest = Attention(
            self._person_id,
            attended,
            _blend(last.phase, belief.phase, rate),
            _blend(last.task, belief.task, task_rate),
            _blend(last.subtask, belief.subtask, rate),
        )
        return self._latest

    def _ranked(self, probabilities: Array, candidates: Objects, allowed: Array, threshold: float) -> Objects:
        """Several boxes often lie on one thing. They pool their probability, and one of them speaks for it."""
        overlap = geometry.iou(candidates.xyxy, candidates.xyxy)
        np.fill_diagonal(overlap, 1)
        same = np.clip((overlap - _SAME_THING[0]) / (_SAME_THING[1] - _SAME_THING[0]), 0, 1)
        standing = np.array([(object_id,) == self._latest.attended.ids[:1] for object_id in candidates.ids], dtype=bool)
        named = np.array([label != UNKNOWN for label in candidates.labels], dtype=bool)
        left, picks, scores = probabilities, list[int](), list[float]()
        while len(picks) < _MOST_ATTENDED and left.any():
            pooled = same @ left
            merit = np.where(standing, _LOYALTY, 1) * (pooled + 0.3 * left) * (left > 0)
            best = int(merit.argmax())
            if pooled[best] < threshold:
                break
            picks.append(int(((merit + 4 * named) * (overlap[best] >= _SPEAKS_FOR) * (left > 0)).argmax()))
            scores.append(min([pooled[best], *scores, 1.0]))
            left = left * (same[best] == 0)
        return replace(candidates[picks], scores=np.array(scores))[allowed[picks]]


def _blend(old: Mapping[str, float], new: Mapping[str, float], rate: float) -> dict[str, float]:
    return {name: old.get(name, 0) * (1 - rate) + value * rate for name, value in new.items()}
