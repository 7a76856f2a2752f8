"""From a model's beliefs to one person's answer, frame after frame."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from attention_ros import geometry
from attention_ros.attention.model import Belief
from attention_ros.scene import UNKNOWN, Array, Attention, Objects

_SMOOTHING_S = 0.04
_TASK_SMOOTHING_S = 2.0
_LOYALTY = 0.4
_RELEASE = 0.85
_CONFIRM_S = 0.24
_SAME_THING = (0.2, 0.6)
_VOTES = 0.28
_LENDS_NAME = 0.4
_KEEPS_ID = 0.2
_LEAST_FIRST = 0.2
_LEAST_OTHER = 0.35
_ENOUGH_ALONE = 0.5
_DECISIVE = 0.6
_MOST_ATTENDED = 3


class Answerer:
    """Favours the standing answer: no flicker, yet a real change shows within 0.3 s.

    To leave it for another object, or for nothing, the beliefs must be decisive, or else say so for longer than one
    look of the detector.
    """

    def __init__(self, person_id: str, steadied: bool) -> None:
        self._steadied = steadied
        self.time_s = self._agreed_s = -math.inf
        self._objects: Mapping[str, float] = {}
        self._top = Objects.empty()
        self._latest = Attention(person_id, Objects.empty())

    def step(self, belief: Belief, candidates: Objects, threshold: float, time_s: float) -> Attention:
        step_s = time_s - self.time_s if self._steadied and time_s > self.time_s else math.inf
        rate, task_rate = (1 - math.exp(-step_s / span_s) for span_s in (_SMOOTHING_S, _TASK_SMOOTHING_S))
        self.time_s = time_s
        self._objects = _blend(
            self._objects, dict(zip(candidates.ids, belief.probabilities.tolist(), strict=True)), rate
        )
        choice = _Choice(candidates, np.array(list(self._objects.values())), self._top)

        slack = _RELEASE if len(self._top) else 1
        attending = sum(self._objects.values()) >= 1 - (1 - threshold) / slack
        best = choice.best(slack * (_LEAST_FIRST if attending else _ENOUGH_ALONE))
        if not choice.standing.any() or (best is not None and (choice.standing[best] > 0.5 or choice.decisive(best))):
            self._agreed_s = time_s
        elif self._steadied and time_s + min(step_s, 0.2) / 2 - self._agreed_s < _CONFIRM_S:
            best = int(choice.standing.argmax())
        else:
            self._agreed_s = time_s
        attended = choice.ranked(best)
        self._top, last = attended[:1], self._latest
        self._latest = Attention(
            last.person_id,
            replace(attended, scores=attended.scores**belief.score_power),
            _blend(last.phase, belief.phase, rate),
            _blend(last.task, belief.task, task_rate),
            _blend(last.subtask, belief.subtask, rate),
            heat=belief.heat,
        )
        return self._latest


class _Choice:
    """Several boxes often lie on one thing. They pool their probability and vote on its place."""

    def __init__(self, candidates: Objects, probabilities: Array, top: Objects) -> None:
        self._candidates, self._left, self._top = candidates, probabilities, top
        self._overlap = geometry.iou(candidates.xyxy, candidates.xyxy)
        np.fill_diagonal(self._overlap, 1)
        self._same = _sameness(self._overlap)
        self._was_top = np.array([(each,) == top.ids for each in candidates.ids], dtype=bool)
        self._named = np.array([label != UNKNOWN for label in candidates.labels], dtype=bool)
        on_top = _sameness(geometry.iou(candidates.xyxy, top.xyxy).max(axis=1, initial=0))
        self.standing = np.maximum(self._same @ self._was_top, on_top) + 0.01 * self._was_top
        """(N,): how far each candidate is the thing that was answered last."""

    def best(self, threshold: float) -> int | None:
        pooled = self._same @ self._left
        merit = (1 + _LOYALTY * self.standing) * (pooled + 0.3 * self._left) * (self._left > 0) * (pooled >= threshold)
        return int(merit.argmax()) if merit.any() else None

    def decisive(self, best: int) -> bool:
        return bool(self._same[best] @ self._left >= _DECISIVE)

    def ranked(self, best: int | None) -> Objects:
        """The thing at row `best`, and after it whatever else is likely."""
        attended, xyxy = Objects.empty(), self._candidates.xyxy
        while best is not None and len(attended) < _MOST_ATTENDED:
            votes = self._left * (self._overlap[best] >= _VOTES)
            box = xyxy[best] + votes @ (xyxy - xyxy[best]) / max(votes.sum(), 1e-9)
            score = min([self._same[best] @ self._left, *attended.scores, 1.0])
            speaker = self._speaker(best, box)
            if speaker.ids[0] not in attended.ids:
                attended += replace(speaker, xyxy=box[None], scores=np.array([score]))
            self._left = self._left * (self._same[best] == 0)
            best = self.best(_LEAST_OTHER)
        return attended

    def _speaker(self, best: int, box: Array) -> Objects:
        """Whose id and name the answer takes: those of a named box on the thing, or else the id that it had.

        Weak boxes come and go several times a second on something held, and its id must outlast them.
        """
        overlap = geometry.iou(self._candidates.xyxy, box[None])[:, 0]
        names = self._named & (overlap >= np.where(self._was_top, _KEEPS_ID, _LENDS_NAME))
        if names.any():
            return self._candidates[[int((names * (overlap + self._was_top)).argmax())]]
        if self.standing[best] > 0 and self._top.labels == (UNKNOWN,) and not self._left_behind(best):
            return self._top
        return self._candidates[[best]]

    def _left_behind(self, best: int) -> bool:
        """Whether the standing id now belongs to a box that has nothing to do with this one."""
        return bool((self._was_top & (self._overlap[best] == 0)).any())


def _sameness(overlap: Array) -> Array:
    return np.clip((overlap - _SAME_THING[0]) / (_SAME_THING[1] - _SAME_THING[0]), 0, 1)


def _blend(old: Mapping[str, float], new: Mapping[str, float], rate: float) -> dict[str, float]:
    return {name: old.get(name, value) * (1 - rate) + value * rate for name, value in new.items()}
