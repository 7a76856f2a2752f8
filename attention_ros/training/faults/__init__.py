"""Makes true tracks look like what real perception gives. A network trained on clean boxes fails on real ones."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from attention_ros import geometry
from attention_ros.attention.classes import NAMES
from attention_ros.scene import Label, Objects, Observation
from attention_ros.training.faults.detector import detections
from attention_ros.training.faults.held import held_boxes
from attention_ros.training.faults.pose import shaken_people

_STEP_NS = 95_000_000
_WITH_HELD = 0.75


def has_true_boxes(observations: Sequence[Observation]) -> bool:
    """Whether these are a simulator's tracks: certain, tracked boxes, and bodies with elbows."""
    looks = [seen.detections for seen in observations if seen.detections]
    whole_bodies = any(seen.people.keypoints[:, geometry.ELBOWS].any() for seen in observations)
    return bool(looks) and whole_bodies and all(look.scores.min() == 1 and all(look.ids) for look in looks)


def with_faults(
    observations: Sequence[Observation], labels: Sequence[Label], rng: np.random.Generator
) -> tuple[list[Observation], list[Label]]:
    """The recording at 10 frames and 5 looks a second, as a real detector might have seen it."""
    frames = [observations[0]]
    for seen in observations:
        if seen.stamp_ns - frames[-1].stamp_ns >= _STEP_NS:
            frames.append(seen)
    torsos = [geometry.body_scale(seen.people.keypoints, seen.people.xyxy) for seen in frames[::5]]
    if not any(map(len, torsos)):
        return frames, list(labels)
    torso_px = float(np.median(np.concatenate(torsos)))
    # People handle bags, clothes and boxes of all sizes, so each class is given a size of its own.
    growth = dict(zip(NAMES, np.exp(np.abs(rng.normal(0, 0.45, len(NAMES)))), strict=True))

    def grown(objects: Objects) -> Objects:
        size = geometry.sizes(objects.xyxy)
        small = np.clip(1.6 - 2 * np.sqrt(size.prod(axis=1)) / torso_px, 0, 1)
        factor = np.array([growth.get(label, 1.0) for label in objects.labels]) ** small
        return replace(objects, xyxy=geometry.boxes_around(geometry.centres(objects.xyxy), size * factor[:, None] / 2))

    looks = [replace(seen, detections=grown(seen.detections or Objects.empty())) for seen in frames[::2]]
    found = detections(looks, torso_px, rng)
    kept = {seen.index for seen in frames}
    labels = [replace(label, attended=grown(label.attended)) for label in labels if label.frame in kept]
    if rng.random() < _WITH_HELD:
        found = [named + held for named, held in zip(found, held_boxes(looks, labels, torso_px, rng), strict=True)]
    shaken = shaken_people(frames, torso_px, rng)
    spoiled = [
        replace(seen, people=shaken[index], detections=None if index % 2 else found[index // 2])
        for index, seen in enumerate(frames)
    ]
    return spoiled, labels
