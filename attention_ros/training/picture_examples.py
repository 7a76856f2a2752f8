"""Labelled pictures as examples for the first paper's two networks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from attention_ros import geometry
from attention_ros.attention import pixels
from attention_ros.attention.context import Context
from attention_ros.attention.window import Recent
from attention_ros.scene import Array, Frame, Label, Observation

_STORED_PX = 288
_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 88)
_SPACING_S = 0.09
_CUT_OUT_PX = 160
_KEPT_WHOLE = 0.25


class Shot(NamedTuple):
    """One frame of one person. It is kept as a small JPEG, about 20 kB, which overlapping windows share."""

    jpeg: Array
    keypoints: Array


class Example(NamedTuple):
    """All places are in the pixels of the stored pictures."""

    shots: Sequence[Shot]  # the window, oldest first
    attended_xyxy: Array
    others_xyxy: Array  # detected, and not attended
    phase: str
    task: str | None
    subtask: str | None


def examples_from(seen: Iterable[tuple[Frame, Observation]], labels: Sequence[Label]) -> Iterator[Example]:
    """Dense labels are thinned to about ten frames a second."""
    by_frame = defaultdict(list)
    for label in labels:
        by_frame[label.frame].append(label)
    context, recent, taken_s = Context(), Recent[Shot](), -np.inf
    for frame, observation in seen:
        candidates, people = context.step(observation), observation.people
        if not len(people):
            continue
        time_s = context.window(people.ids[0]).time_s
        jpeg = cv2.imencode(".jpg", pixels.squashed(frame.bgr, _STORED_PX), _JPEG)[1]
        keypoints = pixels.in_square(people.keypoints, frame.bgr, _STORED_PX)
        windows = [recent.window(name, time_s, Shot(jpeg, keypoints[row])) for row, name in enumerate(people.ids)]
        if not by_frame[frame.index] or 0 < time_s - taken_s < _SPACING_S:
            continue
        taken_s, detected = time_s, candidates.objects.xyxy[pixels.detected(candidates)]
        for label in by_frame[frame.index]:
            if (row := geometry.best_overlap(people.xyxy, label.person_xyxy)) is not None:
                others = detected[geometry.iou(detected, label.attended.xyxy).max(axis=1, initial=0) < 0.3]
                boxes = (pixels.in_square(xyxy, frame.bgr, _STORED_PX) for xyxy in (label.attended.xyxy, others))
                phase = label.phase if len(label.attended) else "none"
                yield Example(windows[row], next(boxes), next(boxes), phase, label.task, label.subtask)


class Variation:
    """One way to show an example: zoomed, shifted, mirrored and lit differently, with a pose model's errors.

    Without `rng`, it is shown as it is.
    """

    def __init__(self, rng: np.random.Generator | None) -> None:
        self._rng = rng
        self._zoom, self._shift = np.full(2, pixels.SIDE_PX / _STORED_PX), np.zeros(2)
        levels = np.linspace(0, 1, 256)[:, None, None].repeat(3, axis=2)
        if rng:
            self._zoom *= np.exp(rng.normal(0.05, 0.14) + rng.normal(0, 0.07, 2)) * (rng.choice([-1, 1]), 1)
            self._shift = (pixels.SIDE_PX - _STORED_PX * self._zoom) / 2 + rng.normal(0, 14, 2)
            levels = levels ** np.exp(rng.normal(0, 0.2)) * np.exp(rng.normal(0, 0.12) + rng.normal(0, 0.06, 3))
        self._lighting = (255 * levels.clip(0, 1)).round().astype(np.uint8)

    def areas(self, xyxy: Array) -> list[tuple[slice, slice]]:
        return pixels.areas_of(np.sort(xyxy.reshape(-1, 2, 2) * self._zoom + self._shift, axis=1).reshape(-1, 4))

    def image(self, shot: Shot, areas: Iterable[tuple[slice, slice]] = ()) -> Array:
        stored = cv2.imdecode(shot.jpeg, cv2.IMREAD_COLOR)
        assert stored is not None
        # OpenCV counts from a pixel's centre, and our boxes from its corner.
        placing = np.column_stack([np.diag(self._zoom), self._shift + (self._zoom - 1) / 2])
        square = cv2.warpAffine(stored, placing, (pixels.SIDE_PX,) * 2, borderValue=(114, 114, 114))
        keypoints = shot.keypoints * (*self._zoom, 1) + (*self._shift, 0)
        if self._rng:
            keypoints[:, :2] += self._rng.normal(0, 0.9, (len(keypoints), 2))
            keypoints[:, 2] *= self._rng.random(len(keypoints)) > 0.02
        return pixels.with_mask(cv2.LUT(square, self._lighting), keypoints, areas)


def cut_outs(masks: Sequence[Array], rng: np.random.Generator | None) -> list[tuple[slice, slice]]:
    """For one batch, the rows and columns to learn from: half of each picture, about the middle of its mask.

    Some batches stay whole, so that the network also meets far objects. Without `rng`, all do.
    """
    if rng is None or rng.random() < _KEPT_WHOLE:
        return [np.s_[:, :]] * len(masks)
    xywh = np.array([cv2.boundingRect(np.ascontiguousarray(mask)) for mask in masks])
    corners = xywh[:, :2] + (xywh[:, 2:] - _CUT_OUT_PX) / 2 + rng.normal(0, 16, (len(masks), 2))
    corners = corners.clip(0, pixels.SIDE_PX - _CUT_OUT_PX).astype(int)
    return [np.s_[y : y + _CUT_OUT_PX, x : x + _CUT_OUT_PX] for x, y in corners]
