"""Section 4: from a person's evidence, frame after frame, to their gaze."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from attention_ros.gaze.candidates import Candidates
from attention_ros.gaze.decoding import advance, retreat
from attention_ros.gaze.depth import unit
from attention_ros.gaze.evidence import Evidence, intention_features
from attention_ros.gaze.gaussians import log_softmax
from attention_ros.gaze.model import GazeModel
from attention_ros.gaze.sighting import FORGET_S
from attention_ros.gaze.switching import Switching
from attention_ros.gaze.voxels import VOXEL_M
from attention_ros.scene import Array, Gaze

STEP_S = 0.09
"""The dynamics are those of about 10 Hz. A faster camera's frames all get an answer, but only some are built on."""


class Weights(NamedTuple):
    """Powers on the factors of equation 1. Ones for the first two and a zero give the paper's model.

    The paper takes each frame's errors to be new. Those of a pose model last for seconds, and count many times over.
    """

    frame: float = 0.06
    motion: float = 0.01
    salience: float = 0.9


WEIGHTS = Weights()


class Column(NamedTuple):
    """One frame of the lattice: `scores` (K, M), and for each candidate the chance that its target is `in_view`."""

    time_s: float
    eyes_m: Array
    candidates: Candidates
    y: Array
    scores: Array
    in_view: Array


def frame_scores(theta: Switching, y: Array, phi: Array, cubes: Array) -> Array:
    """Equations 5 and 9, as (K, M)."""
    return theta.log_observed(y, phi) + theta.log_identified(intention_features(phi, cubes))


class Inference:
    def __init__(self, model: GazeModel, weights: Weights = WEIGHTS) -> None:
        self._model, self._weights = model, weights

    def column(self, evidence: Evidence, time_s: float) -> Column:
        logits = self._model.salience.logits(evidence.person_cues[None], evidence.candidate_cues[None]).mean(axis=0)[0]
        scores = self._weights.frame * frame_scores(
            self._model.switching, evidence.y, evidence.pose.phi, evidence.cubes
        )
        scores += self._weights.salience * logits[:, 0]
        in_view = np.isfinite(evidence.candidates.points_m[:, 0]) * (0.5 + 0.5 * np.tanh(logits[:, 1] / 2))
        return Column(time_s, evidence.pose.eyes_m, evidence.candidates, evidence.y, scores, in_view)

    def forward(self, before: Column | None, column: Column) -> Column:
        """The column with the score of the best path to each state, given the same for the one before."""
        if before is None:
            best = column.scores + self._weights.motion * self._model.switching.log_start(column.y)
        else:
            best = advance(before.scores, self._moves(before, column), column.scores)
        return column._replace(scores=best - best.max())

    def whole(self, columns: Sequence[Column]) -> list[Column]:
        """One person's columns with the score of the best path through each state, from first frame to last."""
        ahead, behind = Chain(self), None
        found = [ahead.step(column) for column in columns]
        for index in reversed(range(len(columns))):
            column, onward = columns[index], np.zeros_like(columns[index].scores)
            if behind and behind[0].time_s - column.time_s <= FORGET_S:
                onward = retreat(behind[1], self._moves(column, behind[0]), behind[0].scores)
                onward -= onward.max()
                found[index] = column._replace(scores=found[index].scores + onward)
            if behind is None or behind[0].time_s - column.time_s >= STEP_S:
                behind = column, onward
        return found

    def gaze(self, column: Column) -> Gaze:
        """The paper takes the best state. The one nearest to all the good states is wrong by less on average."""
        likely = np.exp(log_softmax(column.scores)).sum(axis=0)
        # Salience has no say in which intention goes with a candidate, so there the paper's factors count in full.
        intentions = np.exp(log_softmax(column.scores / (self._weights.frame or 1), axis=0)) @ likely
        named = dict(zip(self._model.names, (intentions @ self._model.naming).tolist(), strict=True))
        intention = max(named, key=named.__getitem__)
        directions, points_m = column.candidates
        middle = unit(likely @ directions)
        if chance_in_view(column) <= self._model.in_view_threshold:
            return Gaze(column.eyes_m, middle, None, intention, named)
        shown = likely * column.in_view
        rows = np.flatnonzero(shown)
        regrets = _distances(points_m[rows], points_m[rows]) @ shown[rows] / shown.sum()
        best = rows[(regrets + _distances(directions[rows], directions) @ likely).argmin()]
        aside_m = (middle - directions[best]) * np.linalg.norm(points_m[best] - column.eyes_m)
        point_m = points_m[best] + aside_m / max(np.linalg.norm(aside_m) / (VOXEL_M / 2), 1)  # within its voxel
        return Gaze(column.eyes_m, unit(point_m - column.eyes_m), point_m, intention, named)

    def _moves(self, before: Column, column: Column) -> Array:
        return self._model.switching.log_moves(before.y, column.y, self._weights.motion)


class Chain:
    """One person's causal pass."""

    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._last: Column | None = None

    def step(self, column: Column) -> Column:
        if self._last and column.time_s - self._last.time_s > FORGET_S:
            self._last = None
        best = self._inference.forward(self._last, column)
        if self._last is None or column.time_s - self._last.time_s >= STEP_S:
            self._last = best
        return best


def chance_in_view(column: Column) -> float:
    return float(np.exp(log_softmax(column.scores)).sum(axis=0) @ column.in_view)


def _distances(a: Array, b: Array) -> Array:
    return np.sqrt(np.abs((a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T))
