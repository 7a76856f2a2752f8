"""How a person has been moving, in the room and not in the picture."""

from typing import NamedTuple

import numpy as np

from attention_ros.gaze.depth import DepthMap
from attention_ros.gaze.features import Pose
from attention_ros.gaze.skeleton import NECK
from attention_ros.scene import Array, View

_SPANS_S = np.array([0.2, 0.7])[:, None, None]


class Trend(NamedTuple):
    """Running means over a short and a long span: of the neck and palms (2, 3, 3), and of the face's direction."""

    time_s: float
    view: View
    places_m: Array
    faces: Array

    @property
    def velocity_m_s(self) -> Array:
        return (self.places_m[0, 0] - self.places_m[1, 0]) / (_SPANS_S[1, 0] - _SPANS_S[0, 0])


def places_of(pose: Pose) -> Array:
    return np.vstack([pose.skeleton.joints_m[NECK], pose.skeleton.palms_m])


def follow(trend: Trend | None, pose: Pose, time_s: float, view: View, depth: DepthMap) -> Trend:
    places_m, face = places_of(pose)[None], pose.face[None, None]
    if trend is None:
        return Trend(time_s, view, places_m.repeat(2, axis=0), face.repeat(2, axis=0))
    kept = np.exp((trend.time_s - time_s) / _SPANS_S)
    earlier_m = depth.moved(trend.places_m, view.since(trend.view))
    return Trend(time_s, view, places_m + kept * (earlier_m - places_m), face + kept * (trend.faces - face))
