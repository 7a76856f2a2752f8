"""From a model's beliefs to one person's answer, frame after frame."""

import math
from collections.abc import Mapping

import numpy as np

from attention_ros import geometry
from attention_ros.attention.model import Belief
from attention_ros.scene import Array, Attention, Objects

_SMOOTHING_S = 0.12
_TASK_SMOOTHING_S = 2.0
_LOYALTY = 1.35
_RELEASE = 0.85
_SAME_THING = (0.2, 0.45)
_RUNNER_UP = 0.3
_MOST_ATTENDED = 3


class Answerer:
    """Smooths beliefs briefly and favours the standing answer, so that it does not flicker yet follows a real change."""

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
        sure = self._attending >= threshold * (_RELEASE if len(last.attended) else 1)
        attended = self._ranked(probabilities, candidates, allowed) if sure else Objects.empty()
        self._latest = Attention(
            self._person_id,
            attended,
            _blend(last.phase, belief.phase, rate),
            _blend(last.task, belief.task, task_rate),
            _blend(last.subtask, belief.subtask, rate),
        )
        return self._latest

    def _ranked(self, probabilities: Array, candidates: Objects, allowed: Array) -> Objects:
        """Several boxes often lie on one thing. They pool their probability, and one of them speaks for it."""
        rows = np.flatnonzero(probabilities > 0.003)
        likely, left = candidates[rows], probabilities[rows]
        same = np.interp(geometry.iou(likely.xyxy, likely.xyxy), _SAME_THING, (0, 1))
        np.fill_diagonal(same, 1)
        favour = np.array(
            [_LOYALTY if (object_id,) == self._latest.attended.ids[:1] else 1 for object_id in likely.ids]
        )
        # Of boxes that pool the same probability, one that the detector saw beats a class-free stand-in.
        favour = favour * (1 + 0.3 * np.sqrt(likely.scores))
        picks, scores = [], []
        while len(picks) < _MOST_ATTENDED and left.any():
            pooled = same @ left
            best = int((favour * (pooled + 0.3 * left) * (left > 0)).argmax())
            if picks and pooled[best] < _RUNNER_UP:
                break
            picks.append(best)
            scores.append(min(pooled[best], *scores, 1.0))
            left = left * (same[best] == 0)
        chosen = likely[picks]
        return Objects(chosen.ids, chosen.labels, chosen.xyxy, np.array(scores))[allowed[rows][picks]]


def _blend(old: Mapping[str, float], new: Mapping[str, float], rate: float) -> dict[str, float]:
    return {name: old.get(name, 0) * (1 - rate) + value * rate for name, value in new.items()}
