"""The pose model's faults."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from attention_ros import geometry
from attention_ros.scene import Observation, People
from attention_ros.training.faults.noise import distorted, wander

_JITTER_TORSOS = np.array([0.012] * 5 + [0.02] * 2 + [0.04] * 2 + [0.05] * 2 + [0.04] * 6)


def shaken_people(frames: Sequence[Observation], torso_px: float, rng: np.random.Generator) -> list[People]:
    """Keypoints that tremble and drift, more so where hidden, and whose confidence says little about it."""
    shape = len(frames), max(len(seen.people) for seen in frames), 17
    severity = np.exp(rng.normal(-0.15, 0.35) + 0.55 * wander(rng, shape, 0.9))
    noise = 0.6 * rng.normal(size=(*shape, 2)) + wander(rng, (*shape, 2), 0.85)
    noise *= (torso_px * _JITTER_TORSOS * severity)[..., None]
    doubt = 1.1 * wander(rng, shape, 0.95)
    shaken = []
    for step, seen in enumerate(frames):
        people, count = seen.people, len(seen.people)
        keypoints = people.keypoints.copy()
        visible = keypoints[..., 2:]
        inside = geometry.gaps(np.array([0, 0, *seen.size]), keypoints[..., :2]) == 0
        keypoints[..., :2] += noise[step, :count] * (2.5 - 1.5 * visible)
        keypoints[..., 2] = expit(4.5 * visible[..., 0] - 1.3 + doubt[step, :count] - 2.5 * ~inside) * (
            visible[..., 0] > 0
        )
        keypoints *= keypoints[..., 2:] > 0
        xyxy = distorted(people.xyxy, rng.normal(0, 0.025, (count, 4)))
        shaken.append(People(people.ids, xyxy, people.scores, keypoints))
    return shaken
