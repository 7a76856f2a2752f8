"""Direction and point error in 3D, as in section 6.2 of Wei et al. (2017)."""

from collections.abc import Callable

import numpy as np

from attention_ros.gaze.depth import unit
from attention_ros.scene import Gaze


def _direction_error(truth: Gaze, answer: Gaze | None) -> float | None:
    """The distance between the unit vectors, which is about the angle in radians."""
    return None if answer is None else float(np.linalg.norm(unit(truth.direction) - answer.direction))


def _point_error_m(truth: Gaze, answer: Gaze | None) -> float | None:
    if truth.point is None or answer is None or answer.point is None:
        return None
    return float(np.linalg.norm(truth.point - answer.point))


def _has_point(answer: Gaze | None) -> bool:
    return answer is not None and answer.point is not None


TITLES = {
    "direction_error": "gaze direction error",
    "point_error_m": "gaze point error, m",
    "direction_coverage": "direction given",
    "point_coverage": "point given, target in view",
    "false_point_rate": "point given, target out of view",
}
MEASURES: dict[str, Callable[[Gaze, Gaze | None], float | None]] = {
    "direction_error": _direction_error,
    "point_error_m": _point_error_m,
    "direction_coverage": lambda _, answer: answer is not None,
    "point_coverage": lambda truth, answer: None if truth.point is None else _has_point(answer),
    "false_point_rate": lambda truth, answer: _has_point(answer) if truth.point is None else None,
}
"""What a labelled gaze and the answer to it add to each mean; None where they have no part in it."""
