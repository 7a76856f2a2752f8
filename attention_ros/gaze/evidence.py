"""One person in one frame, as the trained parts take them."""

from typing import NamedTuple

import numpy as np

from attention_ros.gaze import cues, voxels
from attention_ros.gaze.candidates import Candidates, fan_out
from attention_ros.gaze.depth import unit
from attention_ros.gaze.features import DIRECTIONS, Pose
from attention_ros.gaze.sighting import Sighting, Space
from attention_ros.scene import Array

PHI = 3 * len(DIRECTIONS)
PSI = PHI + voxels.FEATURES
_EYES_BELOW_FACE = np.array([0, 0, -0.3])
_VOXEL_FEATURES_PER_M = 0.3


class Evidence(NamedTuple):
    """For M candidates: aligned directions `y` (M, 3), and voxel features `cubes` (M, voxels.FEATURES)."""

    pose: Pose
    candidates: Candidates
    y: Array
    cubes: Array
    person_cues: Array
    candidate_cues: Array


def gather(person: Sighting, space: Space) -> Evidence:
    pose = person.pose
    candidates = fan_out(unit(pose.phi[:3] + _EYES_BELOW_FACE) @ pose.axes, pose, space.voxels)
    cubes = space.voxels.features(candidates.points_m, pose).astype(np.float32)
    return Evidence(
        pose,
        candidates,
        candidates.directions @ pose.axes.T,
        cubes,
        cues.of_person(pose, person.trend, person.keypoints).astype(np.float32),
        cues.of_candidates(candidates, cubes, pose, person.trend, space.depth).astype(np.float32),
    )


def intention_features(phi: Array, cubes: Array) -> Array:
    """Section 2.2: psi, (M, PSI). The voxel part is scaled to weigh about as much as the directions."""
    return np.hstack([np.broadcast_to(phi, (len(cubes), PHI)), _VOXEL_FEATURES_PER_M * cubes])
