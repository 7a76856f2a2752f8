"""The faults of the finder of held things."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from attention_ros import geometry
from attention_ros.perception.patches import CROP_TORSOS
from attention_ros.perception.yolo import strongest
from attention_ros.scene import HELD, Label, Objects, Observation
from attention_ros.training.faults.noise import distorted, wander


def held_boxes(
    looks: Sequence[Observation], labels: Sequence[Label], torso_px: float, rng: np.random.Generator
) -> list[Objects]:
    """It is drawn to the attended object, but also to bare hands and to whatever lies near them."""
    found = {seen.index: Objects.empty() for seen in looks}
    steps = {seen.index: step for step, seen in enumerate(looks)}
    shape = len(looks), 6
    logits = rng.normal(-0.2, 0.7) + rng.normal(0, 0.6, 6) + 0.7 * wander(rng, shape, 0.9) + rng.normal(0, 0.45, shape)
    slips = 0.22 * rng.normal(size=(6, 4)) + 0.24 * wander(rng, (*shape, 4), 0.85) + rng.normal(0, 0.1, (*shape, 4))
    for label in (label for label in labels if label.frame in steps):
        step = steps[label.frame]
        people, things = looks[step].people, (looks[step].detections or Objects.empty()).xyxy
        if (row := geometry.best_overlap(people.xyxy, label.person_xyxy)) is None:
            continue
        palms = geometry.hands(people.keypoints[row])[:, :2]
        crop = geometry.around_hands(people.keypoints[row], people.xyxy[row], CROP_TORSOS)
        nearby = things[np.argsort(np.linalg.norm(geometry.centres(things)[:, None] - palms, axis=-1).min(axis=1))[:2]]
        xyxy = np.vstack([geometry.boxes_around(palms, 0.17 * torso_px), nearby, label.attended.xyxy[:2]])
        count = len(xyxy)
        reach = geometry.gaps(xyxy[:, None], palms).min(axis=1) / torso_px
        usual = np.array([-1.9] * 2 + [-1.7] * len(nearby) + [-0.4 if label.phase == "use" else -1.2] * 2)[:count]
        large = np.log(np.maximum(np.sqrt(geometry.areas(xyxy)) / torso_px, 0.9) / 0.9)
        scores = expit(usual - 1.8 * reach - 2 * large + logits[step, :count])
        xyxy = np.clip(
            distorted(xyxy, slips[step, :count]),
            np.tile(crop[:2], 2) - torso_px / 3,
            np.tile(crop[2:], 2) + torso_px / 3,
        )
        rows = strongest(xyxy, scores, 0.4)
        rows = rows[scores[rows] >= min(0.08, scores.max())]
        found[label.frame] += Objects(("",) * len(rows), (HELD,) * len(rows), xyxy[rows], scores[rows])
    return list(found.values())
