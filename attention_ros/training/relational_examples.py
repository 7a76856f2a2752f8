"""Labelled recordings as the relational network's training examples."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from attention_ros import geometry
from attention_ros.attention.context import Context
from attention_ros.attention.features import Features, describe
from attention_ros.attention.window import Window
from attention_ros.scene import Array, Label, Observation

_SPACING_S = 0.28
_SPREAD_S = 0.2
_RIGHT_IOU = (0.2, 0.5)


class Example(NamedTuple):
    features: Features
    rightness: Array  # (N,), from 0 for a wrong candidate to 1 for one that lies well on an attended object
    phase: str
    task: str | None
    subtask: str | None


def examples_from(observations: Sequence[Observation], labels: Sequence[Label]) -> Iterator[Example]:
    """Dense labels are thinned, as neighbours teach the same. Sparse ones also speak for the frames around them."""
    by_index = {seen.index: seen for seen in observations}
    lessons = defaultdict(list)
    for label, shown in _schedule(observations, [label for label in labels if label.frame in by_index]):
        row = geometry.best_overlap(by_index[label.frame].people.xyxy, label.person_xyxy)
        if row is not None:
            lessons[shown].append((label, row))
    context = Context()
    for seen in observations:
        context.step(seen)
        for label, row in lessons[seen.index]:
            labelled = by_index[label.frame]
            if labelled.people.ids[row] not in seen.people.ids:
                continue
            window = context.window(labelled.people.ids[row])
            if len(window.candidates):
                truth = _carried_on(label, labelled, row, seen, window)
                overlap = geometry.iou(window.candidates.objects.xyxy, truth).max(axis=1, initial=0)
                features = describe(window)
                yield Example(
                    features._replace(candidates=features.candidates.astype(np.float16), held=None),
                    np.interp(overlap, _RIGHT_IOU, (0, 1)).astype(np.float32),
                    label.phase if len(label.attended) else "none",
                    label.task,
                    label.subtask,
                )


def _schedule(observations: Sequence[Observation], labels: Sequence[Label]) -> Iterator[tuple[Label, int]]:
    """Each label that is used, with each frame that it is used on."""
    times_s = {seen.index: (seen.stamp_ns - observations[0].stamp_ns) / 1e9 for seen in observations}
    indices, all_s = list(times_s), np.array(list(times_s.values()))
    labelled_s = np.unique([times_s[label.frame] for label in labels])
    dense = len(labelled_s) > 1 and np.median(np.diff(labelled_s)) < _SPREAD_S
    thinned_s = set(labelled_s[np.unique(labelled_s // _SPACING_S, return_index=True)[1]])
    for label in labels:
        time_s = times_s[label.frame]
        if not dense:
            near_s = time_s + np.linspace(-_SPREAD_S, _SPREAD_S, 5)
            yield from ((label, indices[row]) for row in np.unique(np.abs(all_s - near_s[:, None]).argmin(axis=1)))
        elif time_s in thinned_s:
            yield label, label.frame


def _carried_on(label: Label, labelled: Observation, row: int, seen: Observation, window: Window) -> Array:
    """The label's boxes in a nearby frame: moved with the camera, or with the hand that holds them."""
    xyxy = label.attended.xyxy
    lying = seen.view.since(labelled.view).move(xyxy)
    if label.phase != "use":
        return lying
    then, now = geometry.hands(labelled.people.keypoints[row]), geometry.hands(window.keypoints[-1])
    usable = np.minimum(then[:, 2], now[:, 2]) >= geometry.SEEN
    reach = np.where(usable, geometry.gaps(xyxy[:, None], then[:, :2]), np.inf) / window.torso_px
    held = (reach.min(axis=1) < 0.2) & (np.sqrt(geometry.areas(xyxy)) < 0.7 * window.torso_px)
    return np.where(held[:, None], xyxy + np.tile((now - then)[reach.argmin(axis=1), :2], 2), lying)
