"""Depth's say in the 2D answer: what only seems to be in the hand, and lies far behind it, is not being held."""

from dataclasses import replace

import numpy as np

from attention_ros import geometry
from attention_ros.attention.model import Belief
from attention_ros.gaze.boxes import sample
from attention_ros.gaze.sighting import Space
from attention_ros.gaze.skeleton import WRISTS
from attention_ros.scene import Array

_TOUCH_M = 0.06
_BEHIND_M = 0.55
_WALKING_M_S = (0.15, 0.3)
_LEAST_IDLE = 0.1
_DOUBT = 0.95


def only_seems_held(xyxy: Array, person_id: str, space: Space) -> Array:
    """From 0 to 1 for each box (N, 4): 1 where it is at a hand in the picture, yet nearly all far behind both hands.

    It is 0 while the person walks, since they may be on their way to it, and wherever depth is missing.
    """
    doubts = np.zeros(len(xyxy))
    person = space.people.get(person_id)
    if person is None or not len(palms_m := person.pose.palms_m):
        return doubts
    still = np.interp(np.linalg.norm(person.trend.velocity_m_s), _WALKING_M_S, (1, 0))
    gaps_px = geometry.gaps(xyxy[:, None], space.depth.pixels(palms_m))
    touching = (gaps_px * palms_m[:, 2] <= _TOUCH_M * space.depth.focal_px).any(axis=1)
    skeleton = person.pose.skeleton
    furthest_m = max(skeleton.palms_m[:, 2].max(), skeleton.joints_m[WRISTS, 2].max())
    for row in np.flatnonzero(touching & (still > 0)):
        points_m, shares = sample(xyxy[row], space)
        behind = points_m[:, 2] > furthest_m + _BEHIND_M
        doubts[row] = still * np.interp(shares[behind].sum() - shares[~behind].sum(), (0.0, 0.25), (0, 1))
    return doubts


def doubted(belief: Belief, doubts: Array) -> Belief:
    """Bayes' rule, with depth as evidence against holding a thing. It says nothing against going for it."""
    using = belief.phase.get("use", 0) / max(sum(belief.phase.values()), 1e-9) if belief.phase else 1
    kept = belief.probabilities * (1 - _DOUBT * doubts * using)
    lost = belief.probabilities.sum() - kept.sum()
    return replace(belief, probabilities=kept / max(1 - lost, kept.sum() + min(lost, _LEAST_IDLE)))
