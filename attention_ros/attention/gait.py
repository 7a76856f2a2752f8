"""Where a person is heading across the floor, which tells walking up to a thing from walking past it.

The floor is guessed from one picture: lower is nearer, and a person who comes closer grows.
"""

import numpy as np

from attention_ros import geometry
from attention_ros.attention.window import FRAMES, STEP_S
from attention_ros.scene import Array

_FORESHORTENING = np.array([1.0, 2.2])
_TIMES_S = STEP_S * (np.arange(FRAMES) - (FRAMES - 1) / 2)
_SLOPE = _TIMES_S / (_TIMES_S**2).sum()
_BEND = 2 * np.linalg.pinv(np.vander(_TIMES_S, 3))[0]
_AHEAD_S = np.array([0.7, 2.0])[:, None, None]


def describe(keypoints: Array, person_xyxy: Array, xyxy: Array) -> tuple[Array, Array]:
    """Takes the window's keypoints and person's boxes, and N candidates, in torsos.

    Gives (13, N) for the candidates and (11,) for the person.
    """
    trunk = geometry.mean_seen(keypoints[:, [5, 6, 11, 12]], geometry.centres(person_xyxy))
    feet = np.column_stack([trunk[:, 0], person_xyxy[:, 3]]) * _FORESHORTENING
    velocity, growth = _SLOPE @ feet, _SLOPE @ (person_xyxy[:, 3] - person_xyxy[:, 1])
    speed = np.hypot(*velocity)
    course = velocity / (speed + 0.2)
    bend = _BEND @ feet / 8

    # The left side lies to the right in the picture when the person faces the camera.
    pairs = keypoints[-3:, [5, 11, 3]], keypoints[-3:, [6, 12, 4]]
    seen = np.minimum(pairs[0][..., 2], pairs[1][..., 2]) >= geometry.SEEN
    shoulders, hips, ears = ((pairs[0][..., 0] - pairs[1][..., 0]) * seen).mean(axis=0)
    left_ear, right_ear = keypoints[-3:, 3:5, 2].mean(axis=0)
    face = keypoints[-3:, :3, 2].mean() - 0.5
    gaze = np.array([3 * geometry.facing(keypoints[-3:])[:, 0].mean() + (right_ear - left_ear) / 4, ears + face / 2])

    away = np.column_stack([geometry.centres(xyxy)[:, 0], xyxy[:, 3]]) * _FORESHORTENING - feet[-1]
    distance, side = np.hypot(*away.T), np.where(away[:, 0] < 0, -1, 1)
    bearing = away / (distance[:, None] + 0.2)
    later = feet[-1, 0] + _AHEAD_S * velocity[0]
    each = [
        distance / 4,
        bearing @ course,
        bearing @ velocity / 2,
        np.abs(away @ (course[1], -course[0])) / 4,
        bearing @ bend,
        bearing @ gaze,
        np.abs(bearing @ (gaze[1], -gaze[0])),
        bearing[:, 1] * (shoulders + hips) / 2,
        bearing[:, 1] * growth,
        side * velocity[0] / 2,
        np.maximum(np.abs(away[:, 0]) - (xyxy[:, 2] - xyxy[:, 0]) / 2, 0) / 2,
        *np.maximum(np.maximum(xyxy[:, 0] - later, later - xyxy[:, 2]), 0)[:, 0] / 2,
    ]
    walking = [speed / 2, abs(velocity[0]) / 2, velocity[1] / 2, growth, course @ bend, course @ gaze]
    return np.array(each), np.array([*walking, shoulders, hips, ears, face, np.abs(bend).sum()])
